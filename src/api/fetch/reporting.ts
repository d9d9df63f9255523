// Publishes an exchange on the diagnostics channels that Node's fetch uses, which tracing agents subscribe to.
// It wraps the one exchange's methods, so that a program with no subscriber pays nothing.
import { AbortError } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { hasInvalidCharacter, isToken } from '../http/fields.ts';
import type { Socket } from '../net/socket.ts';
import { dial } from './dialing.ts';
import type { Exchange, Watcher } from './exchange.ts';
import { invalidHeader } from './failures.ts';
import type { HeaderList } from './header_list.ts';

const publish = (name: string, message: object): void => channel(`undici:${name}`).publish(message);
const bytesOf = (text: string): Buffer => Buffer.from(text, 'latin1');

/** What subscribers know the request as. */
function describe(exchange: Exchange) {
  const { url, method } = exchange;
  const pairs = exchange.fieldPairs();
  const request = {
    origin: url.origin,
    protocol: url.protocol,
    method,
    path: url.href.slice(url.pathStart, url.fragmentStart),
    headers: pairs.flat(),
    body: exchange.body ?? null,
    contentLength: exchange.length ?? null,
    contentType: pairs.find(([name]) => name?.toLowerCase() === 'content-type')?.[1] ?? null,
    upgrade: exchange.upgrade ?? null,
    idempotent: method === 'GET' || method === 'HEAD',
    completed: false,
    aborted: false,
    addHeader(name: string, value: string) {
      if (!isToken(name) || hasInvalidCharacter(value)) throw invalidHeader(name);
      request.headers.push(name, value);
      exchange.fields += `${name}: ${value}\r\n`;
      return request;
    },
  };
  return request;
}

class Report implements Watcher {
  readonly request: ReturnType<typeof describe>;
  readonly #url: Exchange['url'];
  #trailers: readonly string[] = [];

  constructor(exchange: Exchange) {
    this.request = describe(exchange);
    this.#url = exchange.url;
  }

  #publishDialing(stage: string, facts: object, version?: string): void {
    const { host, hostname, protocol, port } = this.#url;
    const connectParams = { host, hostname, protocol, port, version, servername: null, localAddress: null };
    const connector = (_options: unknown, done: (error: unknown, socket?: Socket) => void): void =>
      void dial(this.#url, undefined, false, (socket) => done(null, socket), done);
    publish(`client:${stage}`, { connectParams, connector, ...facts });
  }

  onDialing(): void {
    this.#publishDialing('beforeConnect', {});
  }

  onDialed(socket: Socket, version: string): void {
    this.#publishDialing('connected', { socket }, version);
  }

  onDialFailed(error: unknown): void {
    this.#publishDialing('connectError', { error });
  }

  onHeadSent(headers: string, socket: Socket): void {
    publish('client:sendHeaders', { request: this.request, headers, socket });
  }

  onChunkSent(given: string | Uint8Array): void {
    // A copy, since fetch frees a long body once it has gone.
    if (!channel('undici:request:bodyChunkSent').hasSubscribers) return;
    publish('request:bodyChunkSent', { request: this.request, chunk: Buffer.from(given) });
  }

  onBodySent(): void {
    publish('request:bodySent', { request: this.request });
  }

  onResponse(statusCode: number, statusText: string, fields: HeaderList): void {
    const response = { statusCode, headers: fields.rawFields().map(bytesOf), statusText };
    publish('request:headers', { request: this.request, response });
  }

  onChunkReceived(bytes: Uint8Array): void {
    // A copy, since a stream's reader may be given this memory.
    if (!channel('undici:request:bodyChunkReceived').hasSubscribers) return;
    publish('request:bodyChunkReceived', { request: this.request, chunk: Buffer.from(bytes) });
  }

  onTrailers(fields: readonly string[]): void {
    this.#trailers = fields;
  }

  onEnd(): void {
    this.request.completed = true;
    publish('request:trailers', { request: this.request, trailers: this.#trailers.map(bytesOf) });
  }

  onAbandoned(error: unknown): void {
    const { request } = this;
    if (request.completed || request.aborted) return;
    publish('request:error', { request, error });
    request.aborted = true;
  }
}

export function report(exchange: Exchange): void {
  const { onResponse, onData, onEnd, onTakeOver, onError, abort } = exchange;
  const watcher = new Report(exchange);
  exchange.watcher = watcher;
  exchange.onResponse = (status, statusText, fields) => {
    watcher.onResponse(status, statusText, fields);
    onResponse.call(exchange, status, statusText, fields);
  };
  exchange.onData = (chunk) => {
    watcher.onChunkReceived(chunk);
    return onData.call(exchange, chunk);
  };
  exchange.onEnd = () => {
    watcher.onEnd();
    onEnd.call(exchange);
  };
  exchange.onTakeOver = (fields, socket, rest) => {
    watcher.onResponse(101, 'Switching Protocols', fields);
    watcher.onEnd();
    onTakeOver.call(exchange, fields, socket, rest);
  };
  exchange.onError = (error) => {
    watcher.onAbandoned(error);
    onError.call(exchange, error);
  };
  exchange.abort = () => {
    if (exchange.carrier !== undefined) watcher.onAbandoned(new AbortError());
    abort.call(exchange);
  };
  publish('request:create', { request: watcher.request });
}
