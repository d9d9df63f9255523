// node:_http_incoming, an old name for part of node:http.
import { IncomingMessage } from './incoming_message.ts';

export default { IncomingMessage };
