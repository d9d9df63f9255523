// The 'http' entries of the performance timeline.
import { startEntry } from '../net/timing.ts';
import type { ClientRequest } from './client_request.ts';
import type { IncomingMessage } from './incoming_message.ts';
import type { ServerResponse } from './server_response.ts';

export function timeServing(request: IncomingMessage, response: ServerResponse): void {
  const { method, url, headers } = request;
  const report = startEntry('http', 'HttpRequest', { req: { method, url, headers } });
  response.once('prefinish', () => {
    const { statusCode, statusMessage } = response;
    report?.({ res: { statusCode, statusMessage, headers: response.getHeaders() } });
  });
}

/** Gives the function to call with the response. */
export function timeRequest(request: ClientRequest): (response: IncomingMessage) => void {
  const report = startEntry('http', 'HttpClient', {});
  return ({ statusCode, statusMessage, headers }) => {
    const { method, protocol, path } = request;
    const url = path.startsWith('/') ? `${protocol}//${request.getHeader('host') ?? request.host}${path}` : path;
    report?.({ req: { method, url, headers: request.getHeaders() }, res: { statusCode, statusMessage, headers } });
  };
}
