// How a stream becomes the 'request' event, or one of the events that HTTP/1 has for special requests.
import { STATUS_CODES } from '../http/protocol.ts';
import type { Headers } from './fields.ts';
import { Http2ServerRequest } from './server_request.ts';
import { Http2ServerResponse } from './server_response.ts';
import type { ServerHttp2Stream } from './server_stream.ts';
import { kOptions, type Server } from './serving.ts';

function answer(response: Http2ServerResponse, status: number, text?: string): void {
  response.statusCode = status;
  response.end(text);
}

export function serveStream(
  this: Server,
  stream: ServerHttp2Stream,
  headers: Headers,
  _flags: number,
  list: string[],
): void {
  const options = this[kOptions];
  const request = new (options.Http2ServerRequest ?? Http2ServerRequest)(stream, headers, undefined, list);
  const response = new (options.Http2ServerResponse ?? Http2ServerResponse)(stream);
  const { expect } = headers;
  if (headers[':method'] === 'CONNECT') {
    if (!this.emit('connect', request, response)) answer(response, 405);
  } else if (expect === undefined) {
    this.emit('request', request, response);
  } else if (expect !== '100-continue') {
    if (!this.emit('checkExpectation', request, response)) answer(response, 417);
  } else if (!this.emit('checkContinue', request, response)) {
    response.writeContinue();
    this.emit('request', request, response);
  }
}

/** It serves HTTP/1's responses too. */
export function answerRejection(response: Http2ServerResponse): void {
  if (response.headersSent || response.writableEnded) return void response.destroy();
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  answer(response, 500, STATUS_CODES[500]);
}
