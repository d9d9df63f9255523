// A connection that carries one exchange at a time, on the parser and sockets that node:http uses.
// It makes no stream objects, and a short request goes straight to the socket's handle, in one send.
import { elapsedMs } from '../../engine/engine_binding.js';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { isByteArray } from '../buffer/fast_buffer.ts';
import type { Head } from '../http/head.ts';
import { writeMessage } from '../http/http_binding.js';
import { allocateChunk, MessageKind, MessageReader, type ParseError } from '../http/message_reader.ts';
import { isPlainSocket, longestWholeMessage } from '../http/sending.ts';
import { defaultMaxHeaderSize, Strictness } from '../http/settings.ts';
import type { Socket } from '../net/socket.ts';
import { Send } from '../net/stream_handle.ts';
import { setImmediate } from '../timers/immediates.ts';
import type { TLSSocket } from '../tls/socket.ts';
import { errnoException } from '../util/system_errors.ts';
import { dial } from './dialing.ts';
import type { Exchange } from './exchange.ts';
import { bodyTimeout, connectTimeout, headersTimeout, malformedResponse, socketFailure } from './failures.ts';
import { HeaderList } from './header_list.ts';
import type { Upstream } from './incoming_body.ts';
import type { Negotiation } from './negotiation.ts';
import { addIdle, enrol, silenceMs, usualIdleMs, withdraw } from './pool.ts';
import type { ProxyHop } from './proxy.ts';
import { isSecure, portOf } from './urls.ts';

const uploads = lazy(() => import('./upload.ts'));
const proxies = lazy(() => import('./proxy.ts'));

// Node's limits.
const connectMs = 10_000;
const longestIdleMs = 600_000;
/** How long before the server's stated timeout a connection is given up. */
const idleMarginMs = 2000;

function idleMsAfter({ keepsAlive, keepAliveSeconds }: Head): number {
  if (!keepsAlive) return 0;
  return keepAliveSeconds < 0 ? usualIdleMs : Math.min(keepAliveSeconds * 1000 - idleMarginMs, longestIdleMs);
}

/** With the empty line that ends a head. */
function framingOf({ body, length, statedLength }: Exchange): string {
  if (statedLength !== undefined) return `content-length: ${statedLength}\r\n\r\n`;
  return length === undefined && body !== undefined ? 'transfer-encoding: chunked\r\n\r\n' : '\r\n';
}

function connectionLines({ upgrade, closesConnection }: Exchange): string {
  if (upgrade !== undefined) return `connection: upgrade\r\nupgrade: ${upgrade}\r\n`;
  return closesConnection ? 'connection: close\r\n' : 'connection: keep-alive\r\n';
}

export class ClientConnection extends MessageReader implements Upstream {
  readonly #route: string;
  #state: 'connecting' | 'awaitingHead' | 'readingBody' | 'idle' | 'closed' = 'connecting';
  #exchange: Exchange | undefined = undefined;
  #dialing: Upstream | undefined = undefined;
  #negotiation: Negotiation | undefined = undefined;
  /** For a proxy that is sent whole URLs: its own header lines. */
  #proxyLines: string | undefined = undefined;
  /** In elapsedMs(), while it is connecting or idle. */
  #deadline = elapsedMs() + connectMs;
  #idleMs = 0;
  #isUploading = false;
  #isPaused = false;
  #hasBeenIdle = false;
  readonly #onSocketEnd = (): void => {
    // This completes a body that runs until the connection ends.
    if (this.#state === 'readingBody') this.finish();
    if (this.#exchange === undefined) this.abort();
    else this.#fail(socketFailure('other side closed', this.socket));
  };
  readonly #fail = (error: unknown): void => {
    const exchange = this.#detach();
    const negotiation = this.#negotiation;
    this.#negotiation = undefined;
    if (this.#state === 'connecting') exchange?.watcher?.onDialFailed(error);
    this.abort();
    exchange?.onError(error);
    negotiation?.fail(error);
  };

  constructor(route: string) {
    super(MessageKind.response, Strictness.strict, defaultMaxHeaderSize());
    this.#route = route;
    this.joinsChunks = true;
  }

  get isClosed(): boolean {
    return this.#state === 'closed';
  }

  /** Connects, and carries the exchange. With a negotiation, it also offers HTTP/2. */
  open(exchange: Exchange, proxy: ProxyHop | undefined, negotiation?: Negotiation): void {
    const onReady = (socket: Socket): void => this.#onReady(socket, exchange);
    const offersHttp2 = negotiation !== undefined;
    this.#negotiation = negotiation;
    exchange.watcher?.onDialing();
    try {
      if (proxy !== undefined && isSecure(exchange.url) && exchange.method !== 'CONNECT') {
        this.#dialing = proxies().dialThrough(proxy, exchange.url, offersHttp2, onReady, this.#fail);
      } else {
        this.#proxyLines = proxy?.lines;
        this.#dialing = dial(proxy?.url ?? exchange.url, undefined, offersHttp2, onReady, this.#fail);
      }
    } catch (error) {
      this.#dialing = { resume() {}, abort() {} };
      nextTick(this.#fail, error);
    }
    this.#exchange = exchange;
    exchange.carrier = this;
    enrol(this);
  }

  #onReady(socket: Socket, exchange: Exchange): void {
    const negotiation = this.#negotiation;
    const isHttp2 = negotiation !== undefined && (socket as TLSSocket).alpnProtocol === 'h2';
    this.#dialing = this.#negotiation = undefined;
    if (isHttp2) {
      this.#state = 'closed';
      withdraw(this);
      exchange.watcher?.onDialed(socket, 'h2');
      return negotiation.chooseHttp2(socket, exchange);
    }
    socket.on('error', this.#fail).on('end', this.#onSocketEnd).on('close', this.#onSocketEnd);
    this.listenTo(socket);
    socket.resume();
    exchange.watcher?.onDialed(socket, 'h1');
    this.carry(exchange);
    negotiation?.chooseHttp1();
  }

  /** Up to its framing. */
  #headOf(exchange: Exchange): string {
    const { url, method, fields } = exchange;
    const isTunnel = method === 'CONNECT';
    const host = isTunnel ? `${url.hostname}:${portOf(url)}` : url.host;
    const target = isTunnel
      ? host
      : url.href.slice(this.#proxyLines === undefined ? url.pathStart : 0, url.fragmentStart);
    const lines = connectionLines(exchange) + (this.#proxyLines ?? '') + fields;
    return `${method} ${target} HTTP/1.1\r\nhost: ${host}\r\n${lines}`;
  }

  carry(exchange: Exchange): void {
    const { socket } = this;
    const handle = socket._handle;
    const { body, length = 0, watcher } = exchange;
    this.#exchange = exchange;
    this.#state = 'awaitingHead';
    exchange.carrier = this;
    // The socket has just been destroyed, and 'close' will say so.
    if (handle === null) return;
    handle.ref();
    const lines = this.#headOf(exchange);
    const head = lines + framingOf(exchange);
    exchange.onSending();
    watcher?.onHeadSent(lines, socket);
    const isWhole = typeof body !== 'object' || isByteArray(body);
    if (isWhole && body !== undefined) watcher?.onChunkSent(body);
    const isPlain = isPlainSocket(socket);
    if (isPlain && isWhole && head.length + length < longestWholeMessage) {
      const status = writeMessage(handle.stream, head, body ?? '', '', false);
      if (status < 0) socket.destroy(errnoException(status, 'write'));
      return watcher?.onBodySent();
    }
    if (isPlain) handle.write(head, 'latin1', Send.later);
    else socket.write(head, 'latin1');
    if (body === undefined) return watcher?.onBodySent();
    this.#isUploading = true;
    const onSent = (): void => {
      this.#isUploading = false;
      exchange.isUploaded = true;
      if (!socket.destroyed) watcher?.onBodySent();
    };
    if (isWhole) socket.write(body, onSent);
    else uploads().upload(body, exchange, socket).then(onSent, this.#fail);
  }

  protected onHead(head: Head): void {
    const exchange = this.#exchange;
    const { status } = head;
    if (exchange === undefined) return this.abort();
    if (exchange.method === 'CONNECT' ? status >= 200 && status < 300 : status === 101) return this.#handOver(head);
    if (status < 200) return;
    this.#state = 'readingBody';
    this.#idleMs = exchange.closesConnection ? 0 : idleMsAfter(head);
    if (exchange.method === 'HEAD') this.skipBody();
    exchange.onResponse(status, head.subject, new HeaderList(head));
  }

  #handOver(head: Head): void {
    const { socket } = this;
    const { method, upgrade } = this.#exchange as Exchange;
    if (method !== 'CONNECT' && upgrade === undefined) return this.#fail(socketFailure('bad upgrade', socket));
    const exchange = this.#detach() as Exchange;
    const rest = this.takeRest();
    this.#state = 'closed';
    withdraw(this);
    this.release();
    socket.pause().off('error', this.#fail).off('end', this.#onSocketEnd).off('close', this.#onSocketEnd);
    exchange.onTakeOver(new HeaderList(head), socket, rest);
  }

  /** It goes on reading in place however large the body, to put each chunk where it will stay. */
  protected override roomFor(length: number, toCome: number): Buffer {
    return this.#exchange?.roomFor(length, toCome) ?? allocateChunk(length);
  }

  protected onBody(chunk: Buffer): void {
    if (this.#exchange?.onData(chunk) !== false || this.#isPaused) return;
    this.#isPaused = true;
    this.socket.pause();
  }

  protected onEnd(trailers: Head | undefined): void {
    if (this.#state !== 'readingBody') return;
    const exchange = this.#detach();
    if (trailers !== undefined) exchange?.watcher?.onTrailers(trailers.rawFields());
    // The server spoke out of turn if more has arrived, and cannot be trusted with another request.
    if (this.#idleMs <= 0 || this.#isUploading || this.takeRest().length > 0) this.abort();
    else this.#rest();
    exchange?.onEnd();
  }

  #rest(): void {
    this.resume();
    this.#state = 'idle';
    this.#deadline = elapsedMs() + this.#idleMs;
    this.socket._handle?.unref();
    if (this.#hasBeenIdle) return addIdle(this.#route, this);
    this.#hasBeenIdle = true;
    // Some servers close after one response without saying so. A whole turn of the loop shows whether this one does.
    setImmediate(() => setImmediate(() => addIdle(this.#route, this)));
  }

  protected onError(error: ParseError): void {
    this.#fail(malformedResponse(error));
  }

  protected override onInputUsed(): void {
    if (this.#state === 'idle' && this.withinMessage) this.abort();
  }

  #detach(): Exchange | undefined {
    const exchange = this.#exchange;
    this.#exchange = undefined;
    if (exchange !== undefined) exchange.carrier = undefined;
    return exchange;
  }

  resume(): void {
    if (this.#isPaused) this.socket.resume();
    this.#isPaused = false;
  }

  abort(): void {
    if (this.isClosed) return;
    this.#state = 'closed';
    this.#detach();
    withdraw(this);
    this.#negotiation?.abandon();
    if (this.#dialing !== undefined) return this.#dialing.abort();
    this.release();
    this.socket.destroy();
  }

  checkTimeout(now: number): void {
    const state = this.#state;
    if (state === 'idle') {
      if (now >= this.#deadline) this.abort();
    } else if (state === 'connecting') {
      const { url } = this.#exchange as Exchange;
      if (now >= this.#deadline) this.#fail(connectTimeout(`${url.hostname}:${portOf(url)}`, connectMs));
    } else if (this.#isPaused) {
      this.#deadline = now + silenceMs; // the wait is the program's doing
    } else if (now >= this.#deadline && (this.socket._handle?.idleMs() ?? 0) >= silenceMs) {
      this.#fail(state === 'awaitingHead' ? headersTimeout() : bodyTimeout());
    }
  }
}
