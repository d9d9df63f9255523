// node:_tls_wrap, a deprecated name for part of node:tls.
import { connect } from './connect.ts';
import { createServer, Server } from './server.ts';
import { TLSSocket } from './socket.ts';

export default { TLSSocket, Server, createServer, connect };
