// http.Server: a net.Server that speaks HTTP on each connection.
import { validateObject } from '../../engine/validate.ts';
import { Server as NetServer } from '../net/server.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { connectionListener } from './server_connection.ts';
import {
  addServingMembers,
  type HttpServer,
  initServing,
  type RequestListener,
  type ServerOptions,
} from './serving.ts';

class ServerClass extends NetServer {
  constructor(given?: ServerOptions | RequestListener | null, listener?: RequestListener) {
    const options: ServerOptions = (typeof given === 'function' ? undefined : given) ?? {};
    validateObject(options, 'options');
    const { noDelay, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
    super({ allowHalfOpen: true, noDelay: noDelay ?? true, keepAlive, keepAliveInitialDelay, highWaterMark });
    initServing(this as NetServer as HttpServer, options, typeof given === 'function' ? given : listener);
    this.on('connection', connectionListener);
  }
}

addServingMembers(ServerClass.prototype);

export type Server = HttpServer;
export const Server = legacyClass(ServerClass, 'Server');

export function createServer(options?: ServerOptions | RequestListener, listener?: RequestListener): Server {
  return new Server(options, listener) as Server;
}
