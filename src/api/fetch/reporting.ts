// Publishes an exchange on the diagnostics channels that Node's fetch uses, which tracing agents subscribe to.
// It wraps the one exchange's methods, so that a program with no subscriber pays nothing.
import { AbortError } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { hasInvalidCharacter, isToken } from '../http/fields.ts';
import type { Exchange } from './exchange.ts';
import { invalidHeader } from './failures.ts';

const publish = (stage: string, message: object): void => channel(`undici:request:${stage}`).publish(message);

export function report(exchange: Exchange): void {
  const { url, method, onResponse, onEnd, onError, abort } = exchange;
  const request = {
    origin: url.origin,
    method,
    path: url.href.slice(url.pathStart, url.fragmentStart),
    headers: exchange.fieldPairs().flat(),
    contentLength: exchange.length ?? null,
    completed: false,
    addHeader(name: string, value: string) {
      if (!isToken(name) || hasInvalidCharacter(value)) throw invalidHeader(name);
      request.headers.push(name, value);
      exchange.fields += `${name}: ${value}\r\n`;
      return request;
    },
  };
  exchange.onResponse = (statusCode, statusText, fields) => {
    const headers = fields.sorted().flatMap((pair) => pair.map((text) => Buffer.from(text, 'latin1')));
    publish('headers', { request, response: { statusCode, statusText, headers } });
    onResponse.call(exchange, statusCode, statusText, fields);
  };
  exchange.onEnd = () => {
    request.completed = true;
    publish('trailers', { request, trailers: [] });
    onEnd.call(exchange);
  };
  exchange.onError = (error) => {
    publish('error', { request, error });
    onError.call(exchange, error);
  };
  exchange.abort = () => {
    if (exchange.carrier !== undefined) publish('error', { request, error: new AbortError() });
    abort.call(exchange);
  };
  publish('create', { request });
}
