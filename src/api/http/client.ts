// http.request and http.get.
import { ClientRequest } from './client_request.ts';

export function request(url: unknown, options?: unknown, callback?: unknown): ClientRequest {
  return new ClientRequest(url, options, callback);
}

export function get(url: unknown, options?: unknown, callback?: unknown): ClientRequest {
  const outgoing = request(url, options, callback);
  outgoing.end();
  return outgoing;
}
