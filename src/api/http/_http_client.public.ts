// node:_http_client, an old name for part of node:http.
import { ClientRequest } from './client_request.ts';

export default { ClientRequest };
