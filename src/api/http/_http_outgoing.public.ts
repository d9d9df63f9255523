// node:_http_outgoing, an old name for part of node:http.
import http from './http.public.ts';

const { OutgoingMessage, isValidHeaderName, isValidHeaderValue, validateHeaderName, validateHeaderValue } = http;

export default { isValidHeaderName, isValidHeaderValue, validateHeaderName, validateHeaderValue, OutgoingMessage };
