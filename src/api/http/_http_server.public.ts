// node:_http_server, an old name for part of node:http.
import http from './http.public.ts';
import { kConnectionsCheckingInterval } from './serving.ts';

const { STATUS_CODES, Server, ServerResponse, _connectionListener } = http;

export default { STATUS_CODES, Server, ServerResponse, _connectionListener, kConnectionsCheckingInterval };
