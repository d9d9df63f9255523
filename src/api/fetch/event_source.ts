// EventSource: server-sent events over fetch, with reconnection. As on Node, it is a global only under a flag.
import { Buffer } from '../buffer/buffer.ts';
import { TextDecoder } from '../encoding/text_decoder.ts';
import { AbortController } from '../events/abort.ts';
import { DOMException } from '../events/dom_exception.ts';
import { Event, trusted } from '../events/event.ts';
import { defineEventHandler, EventTarget } from '../events/event_target.ts';
import { defineConstants, defineInterface } from '../events/web_interface.ts';
import { clearTimeout, setTimeout, type Timeout } from '../timers/timeouts.ts';
import { MessageEvent } from '../websocket/message_event.ts';
import { type Dictionary, toDictionary, tooFewArguments } from './conversions.ts';
import { EventStreamParser } from './event_stream.ts';
import { startFetch } from './fetching.ts';
import { mediaTypeOf } from './media_type.ts';
import { isHttp, parseUrl, tryUrl } from './urls.ts';

const State = { CONNECTING: 0, OPEN: 1, CLOSED: 2 } as const;
const eventStream = 'text/event-stream';

export class EventSource extends EventTarget {
  readonly #url: string;
  readonly #withCredentials: boolean;
  readonly #dispatcher: unknown;
  readonly #parser = new EventStreamParser();
  readonly #aborter = new AbortController();
  #state: number = State.CONNECTING;
  #timer: Timeout | undefined = undefined;

  /** As on Node, the options may have `node: { dispatcher, reconnectionTime }`. */
  constructor(address: unknown, given: unknown = undefined) {
    if (arguments.length === 0) throw tooFewArguments('EventSource constructor', 1, 0);
    super();
    const url = tryUrl(`${address}`);
    const init = toDictionary(given, 'EventSource constructor');
    const { dispatcher = init.dispatcher, reconnectionTime } = (init.node ?? {}) as Dictionary;
    if (url === undefined) throw new DOMException('TypeError: Invalid URL', 'SyntaxError');
    this.#url = url.href;
    this.#withCredentials = Boolean(init.withCredentials);
    this.#dispatcher = dispatcher;
    if (reconnectionTime !== undefined) this.#parser.reconnectionMs = Number(reconnectionTime) >>> 0;
    this.#connect();
  }

  async #connect(): Promise<void> {
    // To try again is futile for a URL that no server answers.
    const mayRetry = await this.#listen().catch(() => isHttp(parseUrl(this.#url)));
    if (this.#state === State.CLOSED) return;
    if (mayRetry) {
      this.#state = State.CONNECTING;
      this.#timer = setTimeout(() => this.#connect(), this.#parser.reconnectionMs).unref();
    } else {
      this.close();
    }
    this.dispatchEvent(trusted(new Event('error')));
  }

  /** False if the server's answer is no stream of events. */
  async #listen(): Promise<boolean> {
    const parser = this.#parser;
    const headers: Record<string, string> = { accept: eventStream };
    if (parser.lastEventId !== '') headers['last-event-id'] = Buffer.from(parser.lastEventId).toString('latin1');
    const init = { headers, cache: 'no-store', signal: this.#aborter.signal, dispatcher: this.#dispatcher };
    const response = await startFetch(this.#url, init);
    const type = mediaTypeOf(response.headers.get('content-type') ?? '');
    if (this.#state === State.CLOSED || response.status !== 200 || type?.essence !== eventStream) return false;
    this.#state = State.OPEN;
    this.dispatchEvent(trusted(new Event('open')));

    const { origin } = parseUrl(response.url);
    const decoder = new TextDecoder();
    parser.restart();
    for await (const bytes of Reflect.get(response, 'body') as AsyncIterable<Uint8Array>) {
      for (const { type: name, data } of parser.read(decoder.decode(bytes, { stream: true }))) {
        if (this.#state === State.CLOSED) return false;
        this.dispatchEvent(trusted(new MessageEvent(name, { data, origin, lastEventId: parser.lastEventId })));
      }
    }
    return true;
  }

  get readyState(): number {
    return this.#state;
  }

  get url(): string {
    return this.#url;
  }

  get withCredentials(): boolean {
    return this.#withCredentials;
  }

  close(): void {
    this.#state = State.CLOSED;
    clearTimeout(this.#timer);
    this.#aborter.abort();
  }
}
for (const type of ['open', 'message', 'error']) defineEventHandler(EventSource.prototype, type);
defineInterface(EventSource);
defineConstants([EventSource, EventSource.prototype], State);

export function exposeOn(scope: object): void {
  Object.defineProperty(scope, 'EventSource', { value: EventSource, writable: true, configurable: true });
}
