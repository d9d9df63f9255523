// A TLSSocket's options, checked and applied to a new handle.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { hasFlag, optionValue } from '../../engine/options.ts';
import { validateBoolean, validateFunction, validateString } from '../../engine/validate.ts';
import { warnOnce } from '../../engine/warnings.ts';
import type { Buffer } from '../buffer/buffer.ts';
import type { EventEmitter } from '../events/emitter.ts';
import type { SocketOptions } from '../net/socket.ts';
import { Interest, TlsHandle } from './handle.ts';
import * as native from './layer_binding.js';
import { onNotice } from './notices.ts';
import { checkOneProtocolSource, encodeProtocols } from './protocol_list.ts';
import { type ContextOptions, contextOf, type SecureContext } from './secure_context.ts';
import { contextFor } from './shared_contexts.ts';
import type { TLSSocket } from './socket.ts';

const fs = lazy(() => import('../fs/fs.public.ts'));

export type SNICallback = (servername: string, done: (error: unknown, context?: SecureContext | null) => void) => void;

export interface TlsOptions extends ContextOptions, SocketOptions {
  isServer?: boolean | undefined;
  server?: EventEmitter | undefined;
  secureContext?: SecureContext | undefined;
  requestCert?: boolean | undefined;
  rejectUnauthorized?: boolean | undefined;
  requestOCSP?: boolean | undefined;
  session?: unknown;
  ALPNProtocols?: unknown;
  ALPNCallback?: ((offer: { servername: string | false; protocols: string[] }) => string | undefined) | undefined;
  SNICallback?: SNICallback | undefined;
  pskCallback?: ((...args: unknown[]) => unknown) | undefined;
  pskIdentityHint?: string | undefined;
  enableTrace?: boolean | undefined;
  pauseOnConnect?: boolean | undefined;
}

function serverInterests({ server, SNICallback, ALPNCallback }: TlsOptions): number {
  const ifHeard = (event: string, interest: number): number => (server?.listenerCount(event) ? interest : 0);
  return (
    (SNICallback ? Interest.identity : 0) |
    (ALPNCallback ? Interest.protocol : 0) |
    ifHeard('newSession', Interest.sessions) |
    ifHeard('resumeSession', Interest.resumption) |
    ifHeard('OCSPRequest', Interest.status)
  );
}

function checkOptions(options: TlsOptions): void {
  const { isServer, enableTrace, pskCallback, pskIdentityHint, ALPNCallback, SNICallback } = options;
  if (enableTrace !== undefined && enableTrace !== null) validateBoolean(enableTrace, 'options.enableTrace');
  if (pskCallback) validateFunction(pskCallback, 'pskCallback');
  if (pskIdentityHint) validateString(pskIdentityHint, 'options.pskIdentityHint');
  if (!isServer) return;
  if (SNICallback) validateFunction(SNICallback, 'options.SNICallback');
  if (ALPNCallback) validateFunction(ALPNCallback, 'options.ALPNCallback');
  checkOneProtocolSource(options);
}

function wantsTrace(option: boolean | undefined): boolean {
  if (option === false || option === true || !hasFlag('--trace-tls')) return option === true;
  warnOnce('Enabling --trace-tls can expose sensitive data in the resulting log.', 'Warning');
  return true;
}

export function openHandle(options: TlsOptions): TlsHandle {
  checkOptions(options);
  const protocols = encodeProtocols(options.ALPNProtocols);
  const isServer = Boolean(options.isServer);
  const handle = new TlsHandle(contextOf(options.secureContext || contextFor(options)), isServer, onNotice);
  const layer = handle.stream;
  const interests = isServer ? serverInterests(options) : options.requestOCSP ? Interest.status : 0;
  handle.addInterest(interests | (options.pskCallback ? Interest.sharedKey : 0));
  if (protocols !== undefined) native.setProtocols(layer, protocols);
  if (options.requestCert) native.setVerification(layer, true, Boolean(options.rejectUnauthorized));
  if (wantsTrace(options.enableTrace)) native.trace(layer);
  return handle;
}

export function giveIdentityHint(socket: TLSSocket, handle: TlsHandle): void {
  const { isServer, pskCallback, pskIdentityHint } = socket._tlsOptions;
  try {
    if (isServer && pskCallback && pskIdentityHint) native.setIdentityHint(handle.stream, pskIdentityHint);
  } catch {
    socket.destroy(codedError(Error, 'ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED', 'Failed to set PSK identity hint'));
  }
}

/** Secrets and sessions are fetched from OpenSSL only for a socket that listens for them. */
function noteListener(this: TLSSocket, event: string | symbol): void {
  if (event === 'keylog') this._handle?.addInterest(Interest.keylog);
  else if (event === 'session' && !this._tlsOptions.isServer) this._handle?.addInterest(Interest.sessions);
}

export function watchListeners(socket: TLSSocket): void {
  socket.on('newListener', noteListener);
  const { server } = socket._tlsOptions;
  if (server?.listenerCount('keylog')) socket.on('keylog', (line: Buffer) => server.emit('keylog', line, socket));
  const path = optionValue('--tls-keylog');
  if (path === undefined) return;
  warnOnce(
    `Using --tls-keylog makes TLS connections insecure by writing secret key material to file ${path}`,
    'Warning',
  );
  socket.on('keylog', (line: Buffer) => {
    try {
      fs().default.appendFileSync(path, line, { mode: 0o600 });
    } catch (error) {
      warnOnce(`Failed to write TLS keylog (this warning will not be repeated): ${error}`, 'Warning');
    }
  });
}
