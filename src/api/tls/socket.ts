// tls.TLSSocket: a net.Socket whose handle encrypts. On its own it verifies no server; connect.ts does that.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import {
  validateBuffer,
  validateFunction,
  validateInt32,
  validateObject,
  validateString,
  validateUint32,
} from '../../engine/validate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { toBuffer } from '../crypto/bytes.ts';
import { plainError } from '../crypto/errors.ts';
import type { X509Certificate } from '../crypto/x509.ts';
import { attachHandle, prepareReuse, Socket } from '../net/socket.ts';
import { StreamHandle } from '../net/stream_handle.ts';
import type { Duplex } from '../stream/duplex.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { type Described, describeOwn, describePeer, wrapOwn, wrapPeer } from './certificates.ts';
import { giveIdentityHint, openHandle, type SNICallback, type TlsOptions, watchListeners } from './configure.ts';
import type { TlsHandle } from './handle.ts';
import * as native from './layer_binding.js';
import { kJudgesPeer, kRefusesRenegotiation } from './notices.ts';
import { Context, type ContextOptions, contextOf, createSecureContext, SecureContext } from './secure_context.ts';

const duplexSockets = lazy(() => import('./duplex_socket.ts'));

/** The name that a client will check the server's certificate against. */
export const kPeerName: unique symbol = Symbol('peerName');

function socketOver(stream: Duplex): Socket {
  if (stream instanceof Socket && (!stream._handle || stream._handle instanceof StreamHandle)) return stream;
  if (typeof stream.pause !== 'function') throw invalidArgType('socket', ['net.Socket', 'stream.Duplex'], stream);
  return new (duplexSockets().DuplexSocket)(stream);
}

function wrap(socket: TLSSocket, handle: TlsHandle, parent: Socket): void {
  socket._parent = handle._parentWrap = parent;
  parent.on('error', (error: Error) => socket.destroy(error));
  parent.on('close', () => socket.destroy());
  if (parent.destroyed) {
    nextTick(() => socket.destroy());
  } else if (parent.pending) {
    socket.connecting = true;
    parent.once('connect', () => {
      if (socket.destroyed) return;
      handle.takeOver();
      socket.connecting = false;
      socket.emit('connect');
      socket._read();
    });
  } else {
    // The program may yet unshift() what it has peeked at.
    nextTick(() => handle.takeOver());
  }
}

function endUnfinishedHandshake(this: TLSSocket): void {
  if (!this._secureEstablished) this.destroy();
}

function forgetHandle(this: TLSSocket): void {
  if (this._handle === null) this._destroySSL();
}

/** Null once the socket has been destroyed. */
function ask<T>(socket: TLSSocket, question: (layer: TlsHandle['stream']) => T): T | null {
  return socket._handle ? question(socket._handle.stream) : null;
}

function askBytes(socket: TLSSocket, question: (layer: TlsHandle['stream']) => ArrayBuffer): Buffer | null | undefined {
  const bytes = ask(socket, question);
  return bytes && (bytes.byteLength > 0 ? toBuffer(bytes) : undefined);
}

class TLSSocketClass extends Socket {
  declare _handle: TlsHandle | null;
  declare _tlsOptions: TlsOptions;
  declare _SNICallback: SNICallback | null;
  declare _requestCert: boolean;
  declare _rejectUnauthorized: boolean;
  declare ssl: TlsHandle | null;
  _secureEstablished = false;
  /** Until the program has been given the socket, its errors are its server's to report. */
  _controlReleased = false;
  secureConnecting = true;
  servername: string | false | null = null;
  alpnProtocol: string | false | null = null;
  authorized = false;
  authorizationError: string | null = null;
  encrypted = true;
  /** The stream that it was given to wrap. */
  declare socket: Duplex | null;
  [kJudgesPeer] = false;
  [kRefusesRenegotiation] = false;
  [kPeerName]: string | undefined = undefined;

  constructor(stream?: Duplex | null, given?: TlsOptions | null) {
    const options = { ...given };
    const handle = openHandle(options);
    let parent: Socket | undefined;
    try {
      parent = stream ? socketOver(stream) : undefined;
      super({
        handle,
        allowHalfOpen: (parent ?? options).allowHalfOpen,
        pauseOnCreate: options.pauseOnConnect,
        highWaterMark: options.highWaterMark,
        onread: options.onread,
        signal: options.signal,
        noDelay: options.noDelay,
        keepAlive: options.keepAlive,
        keepAliveInitialDelay: options.keepAliveInitialDelay,
        typeOfService: options.typeOfService,
        blockList: options.blockList,
      });
    } catch (error) {
      handle.close();
      throw error;
    }
    this._tlsOptions = options;
    this._SNICallback = (options.isServer && options.SNICallback) || null;
    this._requestCert = Boolean(options.requestCert) || !options.isServer;
    this._rejectUnauthorized = Boolean(options.rejectUnauthorized);
    this.ssl = handle;
    this.socket = stream || null;
    this.server = options.server ?? null;
    this.on('error', this._tlsError).on('end', endUnfinishedHandshake).on('close', forgetHandle);
    watchListeners(this);
    if (parent !== undefined) wrap(this, handle, parent);
    if (this.destroyed) parent?.destroy();
    giveIdentityHint(this, handle);
    if (options.session) this.setSession(options.session);
  }

  /** A socket that is used again needs a new layer, or it would be given a plain connection. */
  override connect(...args: unknown[]): this {
    if (this._handle === null) {
      if (this.errored && !this._readableState.errorEmitted) return this;
      prepareReuse(this);
      attachHandle(this, (this.ssl = openHandle(this._tlsOptions)));
      this._secureEstablished = this.authorized = false;
      this.secureConnecting = true;
      if (this.servername) this.setServername(this.servername);
    }
    return super.connect(...args);
  }

  /** Has a client say hello, which it otherwise does at its first write. */
  _start(): void {
    ask(this, native.start);
  }

  _tlsError(error: Error): void {
    this.emit('_tlsError', error);
  }

  _releaseControl(): boolean {
    if (this._controlReleased) return false;
    this._controlReleased = true;
    this.removeListener('error', this._tlsError);
    return true;
  }

  _destroySSL(): void {
    this.ssl = null;
  }

  disableRenegotiation(): void {
    this[kRefusesRenegotiation] = true;
  }

  renegotiate(options: TlsOptions, callback?: (error: Error | null) => void): boolean | undefined {
    validateObject(options, 'options');
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (this._handle === null) return undefined;
    this._requestCert = Boolean(options.requestCert ?? this._requestCert);
    this._rejectUnauthorized = Boolean(options.rejectUnauthorized ?? this._rejectUnauthorized);
    native.setVerification(this._handle.stream, this._requestCert, this._rejectUnauthorized);
    try {
      native.renegotiate(this._handle.stream);
    } catch (error) {
      if (callback !== undefined) nextTick(callback, error as Error);
      return false;
    }
    if (callback !== undefined) this.once('secure', () => callback(null));
    return true;
  }

  exportKeyingMaterial(length: number, label: string, context?: ArrayBufferView): Buffer {
    validateUint32(length, 'length', 1);
    validateString(label, 'label');
    if (context !== undefined) validateBuffer(context, 'context');
    if (!this._secureEstablished || this._handle === null) {
      throw codedError(Error, 'ERR_TLS_INVALID_STATE', 'TLS socket connection must be securely established');
    }
    return toBuffer(native.exportKeyingMaterial(this._handle.stream, length, label, context));
  }

  setMaxSendFragment(size: number): boolean {
    validateInt32(size, 'size');
    return ask(this, (layer) => native.setFragmentSize(layer, size)) ?? false;
  }

  setServername(name: string): void {
    validateString(name, 'name');
    if (this._tlsOptions.isServer) {
      throw codedError(Error, 'ERR_TLS_SNI_FROM_SERVER', 'Cannot issue SNI from a TLS server-side socket');
    }
    if (name !== '') ask(this, (layer) => native.setServerName(layer, name));
  }

  setSession(given: unknown): void {
    const session = typeof given === 'string' ? Buffer.from(given, 'latin1') : given;
    if (!ArrayBuffer.isView(session)) throw plainError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Session must be a buffer');
    ask(this, (layer) => native.setSession(layer, session, this[kPeerName]));
  }

  setKeyCert(given: SecureContext | ContextOptions): void {
    const context = contextOf(given instanceof SecureContext ? given : createSecureContext(given));
    ask(this, (layer) => native.setIdentity(layer, Context.ready(context)));
  }

  enableTrace(): void {
    ask(this, native.trace);
  }

  getSession(): Buffer | null | undefined {
    return askBytes(this, native.currentSession);
  }

  getTLSTicket(): Buffer | null | undefined {
    return askBytes(this, native.sessionTicket);
  }

  getFinished(): Buffer | null | undefined {
    return askBytes(this, (layer) => native.finishedMessage(layer, false));
  }

  getPeerFinished(): Buffer | null | undefined {
    return askBytes(this, (layer) => native.finishedMessage(layer, true));
  }

  getCertificate(): Described | null {
    return ask(this, describeOwn);
  }

  getPeerCertificate(detailed?: boolean): Described | null {
    return this._handle && describePeer(this._handle, detailed === true);
  }

  getX509Certificate(): X509Certificate | undefined {
    return ask(this, wrapOwn) ?? undefined;
  }

  getPeerX509Certificate(): X509Certificate | undefined {
    return ask(this, wrapPeer) ?? undefined;
  }

  getCipher(): native.CipherFacts | null | undefined {
    return this._handle ? this._handle.getCipher() : null;
  }

  getSharedSigalgs(): string[] | null {
    return ask(this, native.sharedSignatureAlgorithms);
  }

  getEphemeralKeyInfo(): native.EphemeralKeyFacts | null {
    return this._tlsOptions.isServer ? null : ask(this, native.ephemeralKey);
  }

  getProtocol(): string | null {
    return ask(this, native.protocolVersion);
  }

  isSessionReused(): boolean | null {
    return ask(this, native.isSessionReused);
  }
}

export type TLSSocket = TLSSocketClass;
export const TLSSocket = legacyClass(TLSSocketClass, 'TLSSocket');
