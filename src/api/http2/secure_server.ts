// An HTTP/2 server over TLS. With allowHTTP1 it is an HTTPS server too, and ALPN chooses for each connection.
import { connectionListener } from '../http/server_connection.ts';
import * as http1 from '../http/serving.ts';
import { type ServerOptions as TlsOptions, Server as TlsServer } from '../tls/server.ts';
import {
  addServingMembers,
  initServing,
  type RequestListener,
  type Server,
  type ServerOptions,
  startSession,
  wantsHttp1,
} from './serving.ts';
import type { SessionSocket } from './session_state.ts';

export interface SecureOptions extends ServerOptions, TlsOptions {
  allowHTTP1?: boolean;
  http1Options?: http1.ServerOptions;
  Http1IncomingMessage?: http1.ServerOptions['IncomingMessage'];
  Http1ServerResponse?: http1.ServerOptions['ServerResponse'];
}

function chooseProtocol(this: Server & http1.HttpServer, socket: SessionSocket): void {
  if (wantsHttp1(socket)) connectionListener.call(this, socket);
  else startSession.call(this, socket);
}

class HttpsCapableServer extends TlsServer {}
http1.addServingMembers(HttpsCapableServer.prototype);

export class Http2SecureServer extends HttpsCapableServer {
  constructor(options: SecureOptions, listener: RequestListener | undefined) {
    const ALPNProtocols = options.allowHTTP1 === true ? ['h2', 'http/1.1'] : ['h2'];
    super(options.ALPNCallback ? options : { ...options, ALPNProtocols });
    if (options.allowHTTP1 === true) {
      const { Http1IncomingMessage: IncomingMessage, Http1ServerResponse: ServerResponse } = options;
      const given = { ...options, IncomingMessage, ServerResponse, ...options.http1Options };
      http1.initServing(this as never, given as http1.ServerOptions, undefined);
    }
    initServing(this, options, listener);
    this.on('secureConnection', options.allowHTTP1 === true ? chooseProtocol : startSession);
    this.on('tlsClientError', (error: Error, socket: SessionSocket) => {
      if (!this.emit('clientError', error, socket)) socket.destroy(error);
    });
  }
}

addServingMembers(Http2SecureServer.prototype);
