// WebSocket: its arguments, states and events. handshake.ts opens the connection, and channel.ts runs it.
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { Blob, isBlob } from '../buffer/blob.ts';
import { Buffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/fast_buffer.ts';
import { channel as diagnosticsChannel } from '../diagnostics_channel/channel.ts';
import { DOMException } from '../events/dom_exception.ts';
import { Event, trusted } from '../events/event.ts';
import { defineEventHandler, EventTarget } from '../events/event_target.ts';
import { defineConstants, defineInterface } from '../events/web_interface.ts';
import { type Dictionary, isIterable, isObject, tooFewArguments } from '../fetch/conversions.ts';
import { requestStateFrom } from '../fetch/request_state.ts';
import { tryUrl } from '../fetch/urls.ts';
import { isToken } from '../http/fields.ts';
import type { Socket } from '../net/socket.ts';
import { Queue } from '../stream/queue.ts';
import { setImmediate } from '../timers/immediates.ts';
import type { UrlRecord } from '../url/url_record.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import type { Channel } from './channel.ts';
import { CloseEvent } from './close_event.ts';
import { ErrorEvent } from './error_event.ts';
import type { Agreement, Handshake } from './handshake.ts';
import { messageEvent } from './message_event.ts';

const channels = lazy(() => import('./channel.ts'));
const handshakes = lazy(() => import('./handshake.ts'));

const State = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 } as const;
const longestReason = 123;

type Payload = string | Uint8Array | Blob;

const reportsOf = (stage: string) => diagnosticsChannel(`undici:websocket:${stage}`);
const syntaxError = (message: string): DOMException => new DOMException(message, 'SyntaxError');
const amountOf = (payload: Payload): number => (isBlob(payload) ? payload.size : Buffer.byteLength(payload));

function checkedUrl(text: string): UrlRecord {
  const url = tryUrl(text);
  if (url === undefined) throw syntaxError('TypeError: Invalid URL');
  if (url.href.startsWith('http')) url.set('protocol', url.protocol.replace('http', 'ws'));
  if (url.protocol !== 'ws:' && url.protocol !== 'wss:') throw syntaxError('expected a ws: or wss: url');
  if (url.href.includes('#')) throw syntaxError('hash');
  return url;
}

function checkedProtocols(given: unknown = []): string[] {
  const protocols = isIterable(given) ? Array.from(given, (name) => `${name}`) : [`${given}`];
  if (protocols.every(isToken) && new Set(protocols.map((name) => name.toLowerCase())).size === protocols.length) {
    return protocols;
  }
  throw syntaxError('Invalid Sec-WebSocket-Protocol value');
}

function payloadOf(data: unknown): Payload {
  if (typeof data === 'string' || isBlob(data)) return data;
  return ArrayBuffer.isView(data) || isAnyArrayBuffer(data) ? bytesOf(data) : `${data}`;
}

export class WebSocket extends EventTarget {
  readonly #url: string;
  readonly #origin: string;
  #state: number = State.CONNECTING;
  #protocol = '';
  #extensions = '';
  #binaryType = 'blob';
  #handshake: Handshake | undefined;
  #channel: Channel | undefined = undefined;
  #socket: Socket | undefined = undefined;
  #isReferenced = true;
  /** What waits behind a Blob that is being read: messages, and the call that closes. */
  #waiting: Queue<Payload | (() => void)> | undefined = undefined;
  /** The size of those, and of whatever was sent too late. */
  #heldAmount = 0;

  /** As on Node, the second argument may be `{ protocols, headers, dispatcher }`. */
  constructor(address: unknown, given: unknown = undefined) {
    if (arguments.length === 0) throw tooFewArguments('WebSocket constructor', 1, 0);
    super();
    const url = checkedUrl(`${address}`);
    const init = (isObject(given) && !isIterable(given) ? given : { protocols: given }) as Dictionary;
    const protocols = checkedProtocols(init.protocols);
    this.#url = url.href;
    this.#origin = url.origin;
    const target = url.origin.replace('ws', 'http') + url.href.slice(url.pathStart);
    const request = requestStateFrom(target, { headers: init.headers ?? undefined, dispatcher: init.dispatcher });
    const onError = (error: unknown): void => this.#onClosed(channels().CloseCode.lost, '', error);
    this.#handshake = new (handshakes().Handshake)(request, protocols, (agreed) => this.#open(agreed), onError);
    try {
      this.#handshake.start();
    } catch (error) {
      nextTick(onError, error);
    }
  }

  #open({ socket, protocol, extensions, headers }: Agreement): void {
    this.#handshake = undefined;
    this.#protocol = protocol;
    this.#extensions = extensions;
    this.#socket = this.#isReferenced ? socket : socket.unref();
    this.#channel = new (channels().Channel)(socket, extensions !== '', {
      onMessage: (data) => this.#onMessage(data),
      onProbe: (kind, payload) => reportsOf(kind).publish({ payload, websocket: this }),
      onClosing: () => {
        if (this.#state === State.OPEN) this.#state = State.CLOSING;
      },
      onClosed: (code, reason, error) => this.#onClosed(code, reason, error),
    });
    this.#state = State.OPEN;
    this.dispatchEvent(trusted(new Event('open')));
    socket.on('error', (error: unknown) => reportsOf('socket_error').publish(error));
    if (reportsOf('open').hasSubscribers) {
      const handshakeResponse = {
        status: 101,
        statusText: 'Switching Protocols',
        headers: Object.fromEntries(headers.sorted()),
      };
      reportsOf('open').publish({
        address: socket.address(),
        protocol,
        extensions,
        websocket: this,
        handshakeResponse,
      });
    }
    // A program that awaits 'open' gets to listen before the first message.
    setImmediate(() => this.#channel?.startReading());
  }

  #onMessage(data: string | ArrayBuffer): void {
    if (this.#state !== State.OPEN) return;
    const value = typeof data === 'string' || this.#binaryType !== 'blob' ? data : new Blob([data]);
    this.dispatchEvent(trusted(messageEvent('message', value, this.#origin)));
  }

  #onClosed(code: number, reason: string, error: unknown): void {
    if (this.#state === State.CLOSED) return;
    this.#state = State.CLOSED;
    this.#handshake = this.#socket = undefined;
    if (error !== undefined) {
      const { message = '' } = Object(error) as Partial<Error>;
      this.dispatchEvent(
        trusted(new ErrorEvent('error', { message, error: new TypeError(message, { cause: error }) })),
      );
    }
    this.dispatchEvent(trusted(new CloseEvent('close', { wasClean: error === undefined, code, reason })));
    reportsOf('close').publish({ websocket: this, code, reason });
  }

  close(givenCode: unknown = undefined, givenReason: unknown = undefined): void {
    const code = givenCode === undefined ? undefined : Math.round(+(givenCode as number));
    const reason = givenReason === undefined ? '' : `${givenReason}`;
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code < 5000)) {
      throw new DOMException('invalid code', 'InvalidAccessError');
    }
    const size = Buffer.byteLength(reason);
    if (size > longestReason) throw syntaxError(`Reason must be less than ${longestReason} bytes; received ${size}`);
    if (this.#state >= State.CLOSING) return;
    this.#state = State.CLOSING;
    const { lost, normal } = channels().CloseCode;
    if (this.#handshake !== undefined) {
      this.#handshake.abort();
      nextTick(() => this.#onClosed(lost, '', new Error('Connection was closed before it was established.')));
      return;
    }
    const close = (): void => this.#channel?.close(code ?? (reason === '' ? undefined : normal), reason);
    if (this.#waiting === undefined) close();
    else this.#waiting.push(close);
  }

  send(data: unknown): void {
    if (arguments.length === 0) throw tooFewArguments('WebSocket.send', 1, 0);
    const payload = payloadOf(data);
    if (this.#state === State.CONNECTING) throw new DOMException('Sent before connected.', 'InvalidStateError');
    const isOpen = this.#state === State.OPEN;
    if (isOpen && this.#waiting === undefined && !isBlob(payload)) return this.#channel?.send(payload);
    this.#heldAmount += amountOf(payload);
    if (!isOpen) return;
    const isFirst = this.#waiting === undefined;
    this.#waiting ??= new Queue();
    this.#waiting.push(typeof payload === 'string' || isBlob(payload) ? payload : new Uint8Array(payload));
    if (isFirst) this.#sendWaiting(this.#waiting, this.#channel as Channel);
  }

  async #sendWaiting(waiting: Queue<Payload | (() => void)>, channel: Channel): Promise<void> {
    try {
      while (waiting.size > 0) {
        const next = waiting.shift();
        if (typeof next === 'function') {
          next();
        } else {
          channel.send(isBlob(next) ? await next.bytes() : next);
          this.#heldAmount -= amountOf(next);
        }
      }
    } catch (error) {
      channel.fail(channels().CloseCode.internalError, error);
    }
    this.#waiting = undefined;
  }

  get readyState(): number {
    return this.#state;
  }

  get bufferedAmount(): number {
    return this.#heldAmount + (this.#channel?.unsent ?? 0);
  }

  get url(): string {
    return this.#url;
  }

  get extensions(): string {
    return this.#extensions;
  }

  get protocol(): string {
    return this.#protocol;
  }

  get binaryType(): string {
    return this.#binaryType;
  }

  set binaryType(type: unknown) {
    this.#binaryType = type === 'arraybuffer' ? type : 'blob';
  }

  /** For process.ref(). */
  [Symbol.for('nodejs.ref')](): void {
    this.#isReferenced = true;
    this.#socket?.ref();
  }

  [Symbol.for('nodejs.unref')](): void {
    this.#isReferenced = false;
    this.#socket?.unref();
  }
}
for (const type of ['open', 'error', 'close', 'message']) defineEventHandler(WebSocket.prototype, type);
defineInterface(WebSocket);
defineConstants([WebSocket, WebSocket.prototype], State);
