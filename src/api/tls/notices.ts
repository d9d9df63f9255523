// What the C++ layer tells a TLSSocket, and the questions it asks of the program during a handshake.
// Whatever goes wrong in answering one ends that connection, not the process: a peer chooses what is asked.
import { codedError, invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateBuffer, validateString } from '../../engine/validate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { toBuffer } from '../crypto/bytes.ts';
import { type CertificateHandle, writeCertificate } from '../crypto/certificate_binding.js';
import { errnoException } from '../util/system_errors.ts';
import { Interest, Notice, type TlsHandle } from './handle.ts';
import * as native from './layer_binding.js';
import { decodeProtocols } from './protocol_list.ts';
import { Context, type SecureContext } from './secure_context.ts';
import type { TLSSocket } from './socket.ts';

const tls = lazy(() => import('./tls.public.ts'));

const EPROTO = -71;

/** Set by whoever will judge the peer in a 'secure' listener, and then call acceptPeer itself. */
export const kJudgesPeer: unique symbol = Symbol('judgesPeer');
export const kRefusesRenegotiation: unique symbol = Symbol('refusesRenegotiation');

function guarded(socket: TLSSocket, action: () => void): void {
  try {
    action();
  } catch (error) {
    socket.destroy(error);
  }
}

/** A callback for the program to call once, with an error or a value. */
function awaitAnswer<T>(socket: TLSSocket, handle: TlsHandle, use: (value: T) => void) {
  let isAnswered = false;
  return (error?: unknown, value?: T): void => {
    if (isAnswered) socket.destroy(codedError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times'));
    else if (error) socket.destroy(error);
    else if (!handle.closed) guarded(socket, () => use(value as T));
    isAnswered = true;
  };
}

function judgeClient(socket: TLSSocket, handle: TlsHandle): void {
  const error = handle.verifyError();
  socket.authorized = error === null;
  socket.authorizationError = error?.code ?? null;
  if (error !== null && socket._rejectUnauthorized) socket.destroy();
}

function finishHandshake(socket: TLSSocket, handle: TlsHandle): void {
  handle.peerChain = undefined;
  socket.alpnProtocol = handle.getALPNNegotiatedProtocol();
  socket.servername = native.serverName(handle.stream) ?? (socket.servername || false);
  socket._secureEstablished = true;
  if (socket._tlsOptions.isServer && socket._requestCert) judgeClient(socket, handle);
  if (socket.destroyed) return;
  if (!socket[kJudgesPeer]) native.acceptPeer(handle.stream);
  socket._unrefTimer();
  socket.emit('secure');
}

function fail(socket: TLSSocket, handle: TlsHandle, error: Error): void {
  // Node blames a write that was waiting for the handshake, and programs look for its code.
  const blamesWrite = !socket._secureEstablished && handle.writeQueueSize > 0 && socket.writableLength > 0;
  socket.destroy(blamesWrite ? errnoException(EPROTO, 'write', error.message) : error);
}

/** Each costs a server far more than it costs the client that asks for it. */
function limitRenegotiation(socket: TLSSocket, handle: TlsHandle): void {
  if (!socket._tlsOptions.isServer) return;
  const { CLIENT_RENEG_LIMIT, CLIENT_RENEG_WINDOW } = tls().default;
  const now = Date.now();
  handle.handshakes = now - handle.lastHandshakeMs < CLIENT_RENEG_WINDOW * 1000 ? handle.handshakes + 1 : 1;
  handle.lastHandshakeMs = now;
  if (handle.handshakes > CLIENT_RENEG_LIMIT) {
    socket.destroy(codedError(Error, 'ERR_TLS_SESSION_ATTACK', 'TLS session renegotiation attack detected'));
  } else if (socket[kRefusesRenegotiation]) {
    const message = 'TLS session renegotiation disabled for this socket';
    socket.destroy(codedError(Error, 'ERR_TLS_RENEGOTIATION_DISABLED', message));
  }
}

function announceSession(socket: TLSSocket, handle: TlsHandle, session: ArrayBuffer, id: ArrayBuffer): void {
  if (!socket._tlsOptions.isServer) {
    socket.emit('session', Buffer.from(session));
    return;
  }
  const done = awaitAnswer(socket, handle, () => native.resume(handle.stream));
  if (!socket._tlsOptions.server?.emit('newSession', toBuffer(id), toBuffer(session), () => done())) done();
}

function findSession(socket: TLSSocket, handle: TlsHandle, id: ArrayBuffer): void {
  const done = awaitAnswer(socket, handle, (session: unknown) => {
    if (ArrayBuffer.isView(session)) native.setSession(handle.stream, session, undefined);
    native.resume(handle.stream);
  });
  guarded(socket, () => socket._tlsOptions.server?.emit('resumeSession', toBuffer(id), done) || done());
}

function stapleStatus(socket: TLSSocket, handle: TlsHandle): void {
  const layer = handle.stream;
  const done = awaitAnswer(socket, handle, (response: unknown) => {
    if (response) {
      validateBuffer(response, 'response');
      native.staple(layer, response);
    }
    native.resume(layer);
  });
  if ((handle.interests & Interest.status) === 0 || !native.isStatusRequested(layer)) return done();
  const raw = (certificate?: CertificateHandle) =>
    certificate ? toBuffer(writeCertificate(certificate, false)) : null;
  const { server } = socket._tlsOptions;
  if (!server?.emit('OCSPRequest', raw(native.ownCertificate(layer)), raw(native.ownIssuer(layer)), done)) done();
}

function chooseIdentity(socket: TLSSocket, handle: TlsHandle): void {
  const done = awaitAnswer(socket, handle, (chosen: Partial<SecureContext> | null | undefined) => {
    if (chosen) {
      const context = chosen.context ?? chosen;
      if (!(context instanceof Context)) throw new TypeError('Invalid SNI context');
      native.setIdentity(handle.stream, Context.ready(context));
    }
    stapleStatus(socket, handle);
  });
  const name = native.serverName(handle.stream);
  if (name === undefined || socket._SNICallback === null) return done();
  socket.servername = name;
  guarded(socket, () => socket._SNICallback?.(name, done));
}

function chooseProtocol(socket: TLSSocket, handle: TlsHandle, offered: ArrayBuffer): void {
  guarded(socket, () => {
    const protocols = decodeProtocols(toBuffer(offered));
    const servername = native.serverName(handle.stream) ?? false;
    const chosen = socket._tlsOptions.ALPNCallback?.call(socket, { servername, protocols: [...protocols] });
    if (chosen === undefined) return;
    if (protocols.includes(chosen)) return native.answer(handle.stream, chosen);
    const problem = `that did not match any of the client's offered protocols (${protocols.join(', ')})`;
    const message = `ALPN callback returned a value (${String(chosen)}) ${problem}`;
    throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', message);
  });
}

type Room = [key: number, identity: number];

function findSharedKey(socket: TLSSocket, handle: TlsHandle, peerText: ArrayBuffer | undefined, room: Room): void {
  guarded(socket, () => {
    const { isServer, pskCallback } = socket._tlsOptions;
    const text = peerText === undefined ? null : toBuffer(peerText).toString();
    if (isServer && !Buffer.from(text ?? '').equals(toBuffer(peerText ?? new ArrayBuffer(0)))) return;
    const found = isServer ? pskCallback?.(socket, text) : pskCallback?.(text);
    if (found === undefined || found === null) return;
    if (typeof found !== 'object') throw invalidArgType('ret', ['Object', 'Buffer', 'TypedArray', 'DataView'], found);
    const { psk, identity } = (isServer && ArrayBuffer.isView(found) ? { psk: found } : found) as Record<
      string,
      unknown
    >;
    validateBuffer(psk, 'psk');
    if (psk.byteLength > room[0])
      throw invalidArgValue('psk', psk.byteLength, `Pre-shared key exceeds ${room[0]} bytes`);
    if (isServer) return native.answer(handle.stream, '', psk);
    validateString(identity, 'identity');
    if (Buffer.byteLength(identity) > room[1]) {
      throw invalidArgValue('identity', identity, `PSK identity exceeds ${room[1]} bytes`);
    }
    native.answer(handle.stream, identity, psk);
  });
}

type Handler = (socket: TLSSocket, handle: TlsHandle, first: never, second: never) => unknown;

const handlers: Record<number, Handler> = {
  [Notice.handshakeDone]: finishHandshake,
  [Notice.failed]: fail,
  [Notice.renegotiation]: limitRenegotiation,
  [Notice.keyLine]: (socket, _, line: string) => socket.emit('keylog', Buffer.from(line)),
  [Notice.session]: announceSession,
  [Notice.wantsSession]: findSession,
  [Notice.wantsIdentity]: chooseIdentity,
  [Notice.wantsProtocol]: chooseProtocol,
  [Notice.wantsSharedKey]: findSharedKey,
  [Notice.status]: (socket, _, response: ArrayBuffer) =>
    socket.emit('OCSPResponse', response.byteLength > 0 ? toBuffer(response) : null),
};

export function onNotice(handle: TlsHandle, notice: number, first: never, second: never): void {
  handlers[notice]?.(handle.owner as TLSSocket, handle, first, second);
}
