// node:_tls_wrap, a deprecated name for part of node:tls.
import { emitWarning } from '../../engine/warnings.ts';
import { connect } from './connect.ts';
import { createServer, Server } from './server.ts';
import { TLSSocket } from './socket.ts';

emitWarning('The _tls_wrap module is deprecated. Use `node:tls` instead.', 'DeprecationWarning', 'DEP0192');

export default { TLSSocket, Server, createServer, connect };
