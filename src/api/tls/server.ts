// tls.Server: a net.Server that wraps each connection, and hands it on once its handshake is done.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import {
  validateBuffer,
  validateFunction,
  validateNumber,
  validateObject,
  validateString,
} from '../../engine/validate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { captureRejectionSymbol } from '../events/emitter.ts';
import { Server as NetServer, type ServerOptions as NetServerOptions } from '../net/server.ts';
import type { Socket } from '../net/socket.ts';
import { process } from '../process/process.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { clearTimeout, maxDelay, setTimeout } from '../timers/timeouts.ts';
import type { SNICallback, TlsOptions } from './configure.ts';
import { checkOneProtocolSource, convertALPNProtocols } from './protocol_list.ts';
import { type ContextOptions, contextOptionNames, SecureContext } from './secure_context.ts';
import { TLSSocket } from './socket.ts';

const hashes = lazy(() => import('../crypto/hash.ts'));
const tls = lazy(() => import('./tls.public.ts'));

export interface ServerOptions extends Omit<TlsOptions, 'highWaterMark'>, NetServerOptions {
  handshakeTimeout?: number | undefined;
}

type SecureListener = (socket: TLSSocket) => void;

const usualHandshakeTimeoutMs = 120_000;
const kSettings: unique symbol = Symbol('settings');

/** Servers that were started the same way, such as the workers of a cluster, can resume each other's sessions. */
function usualSessionIdContext(): string {
  return (hashes().hash('sha1', process.argv.join(' ')) as string).slice(0, 32);
}

function chooseAddedContext(this: TLSSocket, servername: string, done: Parameters<SNICallback>[1]): void {
  done(null, (this.server as Server)._contexts.findLast(([pattern]) => pattern.test(servername))?.[1]);
}

function onConnection(this: Server, raw: Socket): void {
  const settings = this[kSettings];
  const socket = new TLSSocket(raw, {
    isServer: true,
    server: this,
    secureContext: this._sharedCreds,
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    ALPNProtocols: this.ALPNProtocols,
    ALPNCallback: this.ALPNCallback,
    SNICallback: settings.SNICallback || (this._contexts.length > 0 ? chooseAddedContext : undefined),
    pskCallback: settings.pskCallback,
    pskIdentityHint: settings.pskIdentityHint,
    enableTrace: settings.enableTrace,
    pauseOnConnect: this.pauseOnConnect,
    highWaterMark: this.highWaterMark,
  });
  superviseHandshake(this, socket);
}

/** Ends in either 'secureConnection' or 'tlsClientError'. The limit is on the whole, so a trickle cannot stretch it. */
function superviseHandshake(server: Server, socket: TLSSocket): void {
  const timer = setTimeout(() => {
    socket.destroy(codedError(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
  }, server[kSettings].handshakeTimeout).unref();
  const settle = (): void => {
    clearTimeout(timer);
    socket.off('_tlsError', onError).off('close', onClose).off('secure', onSecure);
  };
  const onError = (error: Error): void => {
    settle();
    server.emit('tlsClientError', error, socket);
  };
  const onClose = (): void => onError(Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' }));
  const onSecure = (): void => {
    settle();
    socket.secureConnecting = false;
    socket._releaseControl();
    server.emit('secureConnection', socket);
  };
  socket.on('_tlsError', onError).on('close', onClose).on('secure', onSecure);
}

class ServerClass extends NetServer {
  /** The latest that matches a name is used. */
  _contexts: [pattern: RegExp, context: SecureContext][] = [];
  declare _sharedCreds: SecureContext;
  declare requestCert: boolean;
  declare rejectUnauthorized: boolean;
  declare ALPNProtocols?: Buffer;
  declare ALPNCallback: TlsOptions['ALPNCallback'];
  declare [kSettings]: Pick<TlsOptions, 'SNICallback' | 'pskCallback' | 'pskIdentityHint' | 'enableTrace'> & {
    handshakeTimeout: number;
  };

  constructor(given?: ServerOptions | SecureListener | null, listener?: SecureListener) {
    const options = (typeof given === 'function' ? undefined : given) ?? {};
    if (typeof options !== 'object') throw invalidArgType('options', 'object', options);
    super(options);
    const { SNICallback, pskCallback, pskIdentityHint, enableTrace } = options;
    const handshakeTimeout = options.handshakeTimeout || usualHandshakeTimeoutMs;
    validateNumber(handshakeTimeout, 'options.handshakeTimeout');
    for (const name of ['SNICallback', 'ALPNCallback', 'pskCallback'] as const) {
      if (options[name]) validateFunction(options[name], `options.${name}`);
    }
    if (pskIdentityHint) validateString(pskIdentityHint, 'options.pskIdentityHint');
    checkOneProtocolSource(options);
    this[kSettings] = {
      SNICallback,
      pskCallback,
      pskIdentityHint,
      enableTrace,
      handshakeTimeout: Math.min(handshakeTimeout, maxDelay),
    };
    this.requestCert = options.requestCert === true;
    this.rejectUnauthorized = options.rejectUnauthorized !== false;
    this.ALPNCallback = options.ALPNCallback;
    convertALPNProtocols(options.ALPNProtocols, this);
    this.setSecureContext(options);
    this.on('connection', onConnection);
    const onSecure = typeof given === 'function' ? given : listener;
    if (onSecure) this.on('secureConnection', onSecure);
  }

  /** Connections that have been accepted keep the context that they had. */
  setSecureContext(options: ContextOptions): void {
    validateObject(options, 'options');
    const settings: ContextOptions = {};
    for (const name of contextOptionNames) {
      // For these a falsy value is a mistake, and not a way of leaving them out.
      const isStrict = name === 'sigalgs' || name === 'ecdhCurve';
      settings[name] = isStrict ? options[name] : options[name] || undefined;
    }
    settings.honorCipherOrder = options.honorCipherOrder === undefined || Boolean(options.honorCipherOrder);
    settings.sessionIdContext ??= usualSessionIdContext();
    this._sharedCreds = tls().default.createSecureContext(settings);
    Object.assign(this, settings);
  }

  /** What the workers of a cluster share, so that each can read the others' tickets. */
  _getServerData(): { ticketKeys: string } {
    return { ticketKeys: this.getTicketKeys().toString('hex') };
  }

  _setServerData({ ticketKeys }: { ticketKeys: string }): void {
    this.setTicketKeys(Buffer.from(ticketKeys, 'hex'));
  }

  getTicketKeys(): Buffer {
    return this._sharedCreds.context.getTicketKeys();
  }

  setTicketKeys(keys: ArrayBufferView): void {
    validateBuffer(keys);
    this._sharedCreds.context.setTicketKeys(keys);
  }

  addContext(hostname: string, context?: SecureContext | ContextOptions): void {
    if (!hostname) {
      throw codedError(
        Error,
        'ERR_TLS_REQUIRED_SERVER_NAME',
        '"servername" is required parameter for Server.addContext',
      );
    }
    const source = hostname.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[^.]*');
    const chosen = context instanceof SecureContext ? context : tls().default.createSecureContext(context);
    this._contexts.push([new RegExp(`^${source}$`, 'i'), chosen]);
  }

  override [captureRejectionSymbol](error: unknown, event: string | symbol, socket: Socket): void {
    super[captureRejectionSymbol](error, event === 'secureConnection' ? 'connection' : event, socket);
  }
}

export type Server = ServerClass;
export const Server = legacyClass(ServerClass, 'Server');

export function createServer(options?: ServerOptions | SecureListener, listener?: SecureListener): Server {
  return new Server(options, listener);
}
