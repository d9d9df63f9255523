// tls.connect(): a TLSSocket that sends nothing and delivers nothing until the server has been verified.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateFunction, validateNumber } from '../../engine/validate.ts';
import { warnOnce } from '../../engine/warnings.ts';
import { normalizeArgs } from '../net/arguments.ts';
import type { ConnectOptions } from '../net/connect.ts';
import { isIP } from '../net/ip.ts';
import type { Socket } from '../net/socket.ts';
import { process } from '../process/process.ts';
import { describePeer, peerNames } from './certificates.ts';
import type { TlsOptions } from './configure.ts';
import type { TlsHandle } from './handle.ts';
import { checkServerIdentity } from './identity.ts';
import * as native from './layer_binding.js';
import { kJudgesPeer } from './notices.ts';
import { kPeerName, TLSSocket } from './socket.ts';

const tls = lazy(() => import('./tls.public.ts'));

export interface ClientOptions extends TlsOptions, ConnectOptions {
  socket?: Socket | undefined;
  servername?: string | undefined;
  timeout?: number | undefined;
  minDHSize?: number;
  checkServerIdentity?: typeof checkServerIdentity;
}

type Failure = Error & { code?: string };

/** Interceptors find it by its description. */
const kOptions: unique symbol = Symbol('connect-options');
type ClientSocket = TLSSocket & { [kOptions]?: ClientOptions };

/** A client's options, which have all been filled in. */
const optionsOf = (socket: ClientSocket) => socket[kOptions] as Required<ClientOptions>;

function rejectsByDefault(): boolean {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  const effect = 'makes TLS connections and HTTPS requests insecure by disabling certificate verification.';
  warnOnce(`Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' ${effect}`, 'Warning');
  return false;
}

/** A socket that was given may not have been told where to connect until later. */
function peerName(socket: TLSSocket): string {
  const { servername, host } = optionsOf(socket);
  return servername || host || socket._parent?._host || 'localhost';
}

function identityFailure(socket: TLSSocket, handle: TlsHandle, name: string): Failure | undefined {
  const layer = handle.stream;
  const check = optionsOf(socket).checkServerIdentity;
  // A resumed session has no chain to show, so it stands on the verdict that its first connection got.
  if (native.isSessionReused(layer) && native.isSessionVerifiedFor(layer, name)) return undefined;
  if (check === checkServerIdentity && check(name, peerNames(layer)) === undefined) return undefined;
  return check(name, describePeer(handle, true));
}

function weakKeyFailure(socket: TLSSocket): Failure | undefined {
  const { minDHSize } = optionsOf(socket);
  const { type, size = 0 } = socket.getEphemeralKeyInfo() ?? {};
  if (type !== 'DH' || size >= minDHSize) return undefined;
  return codedError(Error, 'ERR_TLS_DH_PARAM_SIZE', `DH parameter size ${size} is less than ${minDHSize}`);
}

function judgeServer(this: TLSSocket): void {
  const handle = this._handle;
  if (handle === null) return;
  const weakKey = weakKeyFailure(this);
  if (weakKey !== undefined) return void this.destroy(weakKey);
  const name = peerName(this);
  const failure = handle.verifyError() ?? identityFailure(this, handle, name);
  this.authorized = !failure;
  this.authorizationError = failure ? failure.code || failure.message : null;
  if (failure && this._rejectUnauthorized) this.destroy(failure);
  if (this.destroyed) return;
  native.labelSession(handle.stream, name, !failure);
  native.acceptPeer(handle.stream);
  this.secureConnecting = false;
  this.emit('secureConnect');
}

function reportHangUp(this: TLSSocket): void {
  if (!this.secureConnecting || this._hadError) return;
  this._hadError = true;
  const { path, host, port, localAddress } = optionsOf(this);
  const error = new Error('Client network socket disconnected before secure TLS connection was established');
  this.destroy(Object.assign(error, { code: 'ECONNRESET', path, host, port, localAddress }));
}

export function connect(...args: unknown[]): TLSSocket {
  const [address, callback] = normalizeArgs<ClientOptions>(args);
  const { DEFAULT_CIPHERS, checkServerIdentity: usualCheck } = tls().default;
  const options: ClientOptions = {
    rejectUnauthorized: rejectsByDefault(),
    ciphers: DEFAULT_CIPHERS,
    checkServerIdentity: usualCheck,
    minDHSize: 1024,
    ...address,
    ...(args.slice(1, 3).find((arg) => typeof arg === 'object' && arg !== null) as object),
  };
  const { servername, session, socket: given } = options;
  validateFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  validateNumber(options.minDHSize, 'options.minDHSize', 1);
  if (servername && isIP(servername) !== 0) {
    throw invalidArgValue(
      'options.servername',
      servername,
      'Setting the TLS ServerName to an IP address is not permitted.',
    );
  }
  options.rejectUnauthorized = options.rejectUnauthorized !== false;
  options.isServer = options.pauseOnConnect = false;
  options.server = options.session = undefined;

  const socket: ClientSocket = new TLSSocket(given, options);
  socket[kOptions] = options;
  socket[kJudgesPeer] = true;
  socket[kPeerName] = peerName(socket);
  socket._releaseControl();
  socket.on('secure', judgeServer).prependListener('end', reportHangUp);
  if (callback !== null) socket.once('secureConnect', callback);
  try {
    if (session) socket.setSession(session);
    if (servername) socket.setServername(servername);
    if (options.timeout && !given) socket.setTimeout(options.timeout);
    if (!given) socket.connect(options, socket._start);
  } catch (error) {
    if (!given) socket.destroy();
    throw error;
  }
  if (given) socket._start();
  return socket;
}
