// The ways to serve HTTP/2. The one over TLS is in secure_server.ts, so that a plain server does not load TLS.
import { lazy } from '../../engine/lazy.ts';
import { type ServerOptions as NetOptions, Server as NetServer } from '../net/server.ts';
import type { Duplex } from '../stream/duplex.ts';
import { checkedServerOptions } from './options.ts';
import type { SecureOptions } from './secure_server.ts';
import { ServerHttp2Session } from './server_session.ts';
import { addServingMembers, initServing, type RequestListener, type ServerOptions, startSession } from './serving.ts';

const secure = lazy(() => import('./secure_server.ts'));

type Options = ServerOptions & NetOptions;

class Http2Server extends NetServer {
  constructor(options: Options, listener: RequestListener | undefined) {
    super(options);
    initServing(this, options, listener);
    this.on('connection', startSession);
  }
}

addServingMembers(Http2Server.prototype);

export function createServer(options?: Options | RequestListener, listener?: RequestListener): NetServer {
  if (typeof options === 'function') return createServer({}, options);
  return new Http2Server(checkedServerOptions(options), listener);
}

export function createSecureServer(options?: SecureOptions, listener?: RequestListener): NetServer {
  return new (secure().Http2SecureServer)(checkedServerOptions(options), listener);
}

export function performServerHandshake(socket: Duplex, options?: ServerOptions): ServerHttp2Session {
  return new ServerHttp2Session(checkedServerOptions(options), socket);
}
