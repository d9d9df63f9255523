// node:_http_outgoing, an old name for part of node:http.
import http from './http.public.ts';
import { kHighWaterMark } from './outgoing_message.ts';

const { OutgoingMessage, isValidHeaderName, isValidHeaderValue, validateHeaderName, validateHeaderValue } = http;

export default {
  kHighWaterMark,
  isValidHeaderName,
  isValidHeaderValue,
  validateHeaderName,
  validateHeaderValue,
  OutgoingMessage,
};
