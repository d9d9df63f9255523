// https.Server: a tls.Server that speaks HTTP on each secure connection.
import { validateObject } from '../../engine/validate.ts';
import { connectionListener } from '../http/server_connection.ts';
import {
  addServingMembers,
  type ServerOptions as HttpOptions,
  initServing,
  type RequestListener,
  type ServingMembers,
} from '../http/serving.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { type ServerOptions as TlsOptions, Server as TlsServer } from '../tls/server.ts';
import type { TLSSocket } from '../tls/socket.ts';

type ServerOptions = HttpOptions & TlsOptions;

function reportClientError(this: Server, error: Error, socket: TLSSocket): void {
  if (!this.emit('clientError', error, socket)) socket.destroy(error);
}

class ServerClass extends TlsServer {
  constructor(given?: ServerOptions | RequestListener | null, listener?: RequestListener) {
    const options: ServerOptions = (typeof given === 'function' ? undefined : given) ?? {};
    validateObject(options, 'options');
    const choosesProtocol = 'ALPNProtocols' in options || options.ALPNCallback;
    super({ noDelay: true, ...(!choosesProtocol && { ALPNProtocols: ['http/1.1'] }), ...options });
    initServing(this as ServerClass as Server, options, typeof given === 'function' ? given : listener);
    this.on('secureConnection', connectionListener).on('tlsClientError', reportClientError);
  }
}

addServingMembers(ServerClass.prototype);

export type Server = ServerClass & ServingMembers;
export const Server = legacyClass(ServerClass, 'Server');

export function createServer(options?: ServerOptions | RequestListener, listener?: RequestListener): Server {
  return new Server(options, listener) as Server;
}
