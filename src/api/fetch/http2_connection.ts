// A connection that carries many exchanges at once, on a session of node:http2.
import { elapsedMs } from '../../engine/engine_binding.js';
import { isByteArray } from '../buffer/fast_buffer.ts';
import { ClientHttp2Session } from '../http2/client_session.ts';
import type { ClientHttp2Stream } from '../http2/client_stream.ts';
import { constants } from '../http2/constants.ts';
import type { Headers } from '../http2/fields.ts';
import { kState } from '../http2/members.ts';
import { checkedOptions } from '../http2/options.ts';
import type { Socket } from '../net/socket.ts';
import type { Exchange } from './exchange.ts';
import { bodyTimeout, headersTimeout, socketFailure, streamCutShort } from './failures.ts';
import { listOfFields } from './header_list.ts';
import type { Upstream } from './incoming_body.ts';
import { enrol, type Shared, share, silenceMs, stopSharing, usualIdleMs, withdraw } from './pool.ts';
import { pump } from './upload.ts';

/** A request that the server refused, or had not begun when it went away, is sent again this often. */
const mostRefusals = 3;
const largestUnawaitedChunk = 2048;
/** There are no more stream ids. */
const mostRequests = 2 ** 30 - 1;
/** A connection whose ping has gone unanswered this long gets no more requests. */
const patienceMs = 1000;
const sessionOptions = {
  // The usual windows let only 64 KB through for each round trip.
  settings: { enablePush: false, initialWindowSize: 2 * 1024 * 1024 },
  connectionWindowSize: 16 * 1024 * 1024,
  maxHeaderListPairs: 2000,
  strictSingleValueFields: false,
};
const ignore = (): void => {};

/** Names and values in turn. */
function fieldsOf(exchange: Exchange): string[] {
  const { url, method, fields, statedLength } = exchange;
  const path = url.href.slice(url.pathStart, url.fragmentStart);
  const list = [':authority', url.host, ':method', method, ':path', path, ':scheme', 'https'];
  for (let start = 0; start < fields.length; ) {
    const colon = fields.indexOf(':', start);
    const end = fields.indexOf('\r', colon);
    list.push(fields.slice(start, colon), fields.slice(colon + 2, end));
    start = end + 2;
  }
  if (statedLength !== undefined) list.push('content-length', `${statedLength}`);
  return list;
}

const linesOf = (list: string[]): string => list.map((text, i) => text + (i % 2 === 0 ? ': ' : '\r\n')).join('');

/** One exchange on its stream. */
class Transfer implements Upstream {
  readonly #connection: Http2Connection;
  readonly #stream: ClientHttp2Stream;
  /** Until it has had its last call. */
  #exchange: Exchange | undefined;
  #isPaused = false;
  /** Since the last sweep. */
  #hasMoved = true;
  #deadline = 0;

  constructor(connection: Http2Connection, stream: ClientHttp2Stream, exchange: Exchange) {
    this.#connection = connection;
    this.#stream = stream;
    this.#exchange = exchange;
    exchange.carrier = this;
    // The window holds the server back, and the stream buffers nothing that a reset could then discard.
    stream._read = ignore;
    stream[kState].setReading(true);
    stream.on('response', (headers: Headers, _flags: number, list: string[]) => {
      this.#hasMoved = true;
      this.#exchange?.onResponse(headers[':status'] as number, '', listOfFields(list));
    });
    stream.on('data', (chunk: Uint8Array) => {
      this.#hasMoved = true;
      if (this.#exchange?.onData(chunk) === false) this.#setPaused(true);
    });
    stream.on('end', () => this.#onEnd());
    stream.on('error', (error: unknown) => this.#onLost(error)).on('close', () => this.#onLost(undefined));
    const { watcher } = exchange;
    if (watcher) stream.on('trailers', (_headers: Headers, _flags: number, list: string[]) => watcher.onTrailers(list));
  }

  sendBody(exchange: Exchange): void {
    const { body, watcher } = exchange;
    if (typeof body !== 'object' || isByteArray(body)) {
      if (body !== undefined) {
        watcher?.onChunkSent(body);
        this.#stream.end(body);
      }
      return watcher?.onBodySent();
    }
    const onSent = (isWhole: boolean): void => {
      if (!isWhole) return;
      this.#stream.end();
      watcher?.onBodySent();
    };
    pump(body, exchange, this.#stream, (bytes) => this.#sendChunk(bytes)).then(onSent, (error) => this.#fail(error));
  }

  /** As send() in upload.ts. */
  #sendChunk(bytes: Uint8Array): Promise<unknown> | undefined {
    const stream = this.#stream;
    this.#hasMoved = true;
    if (bytes.length > largestUnawaitedChunk || stream.writableNeedDrain) {
      return new Promise((resolve) => stream.write(bytes, resolve));
    }
    stream.write(new Uint8Array(bytes));
    return undefined;
  }

  #setPaused(isPaused: boolean): void {
    if (this.#exchange === undefined) return;
    this.#isPaused = isPaused;
    this.#connection.setAwaited(this, !isPaused);
    this.#stream[kState].setReading(!isPaused);
  }

  resume(): void {
    this.#setPaused(false);
  }

  /** Gives the exchange, if it is still owed its last call. */
  abort(): Exchange | undefined {
    const exchange = this.#exchange;
    if (exchange === undefined) return undefined;
    this.#exchange = exchange.carrier = undefined;
    const state = this.#stream[kState];
    if (!state.released) {
      state.close(constants.NGHTTP2_CANCEL);
      if (!state.peerEnded) this.#connection.checkPeer();
    }
    this.#connection.forget(this);
    return exchange;
  }

  #fail(error: unknown): void {
    this.abort()?.onError(error);
  }

  #onEnd(): void {
    const { responded, isCutShort } = this.#stream[kState];
    if (responded && !isCutShort) this.abort()?.onEnd();
    else if (!this.#stream.destroyed) this.#onLost(undefined);
  }

  #onLost(error: unknown): void {
    const exchange = this.abort();
    if (exchange === undefined) return;
    const { body } = exchange;
    const { responded, rstCode } = this.#stream[kState];
    const wasRefused = rstCode === constants.NGHTTP2_REFUSED_STREAM && !responded;
    const canRepeat = typeof body !== 'object' || isByteArray(body);
    if (wasRefused && canRepeat && exchange.refusals++ < mostRefusals) this.#connection.reassign(exchange);
    else exchange.onError(error ?? this.#connection.loss() ?? streamCutShort());
  }

  checkTimeout(now: number): void {
    const stream = this.#stream;
    if (this.#hasMoved || this.#isPaused) this.#deadline = now + silenceMs;
    this.#hasMoved = stream.writableLength > 0 && this.#connection.isActive;
    if (now >= this.#deadline) this.#fail(stream[kState].responded ? bodyTimeout() : headersTimeout());
  }
}

export class Http2Connection implements Shared {
  /** Finds an exchange a carrier on this route. */
  readonly reassign: (exchange: Exchange) => void;
  readonly #route: string;
  readonly #socket: Socket;
  readonly #session: ClientHttp2Session;
  readonly #transfers = new Set<Transfer>();
  /** Those that are not paused. As over HTTP/1, a body that nobody reads does not keep the process alive. */
  readonly #awaited = new Set<Transfer>();
  #requestCount = 0;
  /** In elapsedMs(), while a ping is unanswered. */
  #pingDeadline: number | undefined = undefined;
  /** In elapsedMs(), while it is idle. */
  #deadline = elapsedMs() + usualIdleMs;

  constructor(route: string, socket: Socket, reassign: (exchange: Exchange) => void) {
    this.reassign = reassign;
    this.#route = route;
    this.#socket = socket;
    // Every request names its own authority, and hears of the session's failure through its stream.
    this.#session = new ClientHttp2Session(checkedOptions(sessionOptions), socket, { scheme: 'https', authority: '' });
    this.#session.on('error', ignore).on('close', () => {
      stopSharing(route, this);
      withdraw(this);
    });
    socket._handle?.unref();
    share(route, this);
    enrol(this);
  }

  get hasRoom(): boolean {
    // The sweep is late if the loop has been blocked.
    if (this.#transfers.size === 0) this.checkTimeout(elapsedMs());
    if (this.#requestCount === mostRequests) return false;
    if (this.#pingDeadline !== undefined && elapsedMs() >= this.#pingDeadline) return false;
    const { closed, destroyed, remoteSettings } = this.#session[kState];
    return !closed && !destroyed && this.#transfers.size < Math.max(remoteSettings.maxConcurrentStreams as number, 1);
  }

  /** After a request was given up: if the path has gone dead, its repeats would otherwise keep the connection in use. */
  checkPeer(): void {
    if (this.#pingDeadline !== undefined || this.#session.destroyed) return;
    this.#pingDeadline = elapsedMs() + patienceMs;
    this.#session.ping(() => {
      this.#pingDeadline = undefined;
    });
  }

  /** Bytes have moved lately. */
  get isActive(): boolean {
    return this.#session[kState].idleMs() < usualIdleMs;
  }

  /** The error for an exchange that ended with the connection, if that has ended. */
  loss(): Error | undefined {
    return this.#session.destroyed ? socketFailure('other side closed', this.#socket) : undefined;
  }

  carry(exchange: Exchange): void {
    const fields = fieldsOf(exchange);
    let stream: ClientHttp2Stream;
    try {
      stream = this.#session.request(fields, { endStream: exchange.body === undefined });
    } catch (error) {
      return exchange.fail(error); // a field that HTTP/2 forbids
    }
    this.#requestCount++;
    const transfer = new Transfer(this, stream, exchange);
    this.#transfers.add(transfer);
    this.setAwaited(transfer, true);
    exchange.onSending();
    exchange.watcher?.onHeadSent(linesOf(fields), this.#socket);
    transfer.sendBody(exchange);
  }

  forget(transfer: Transfer): void {
    this.#transfers.delete(transfer);
    this.setAwaited(transfer, false);
    if (this.#transfers.size === 0) this.#deadline = elapsedMs() + usualIdleMs;
  }

  setAwaited(transfer: Transfer, isAwaited: boolean): void {
    if (isAwaited) this.#awaited.add(transfer);
    else this.#awaited.delete(transfer);
    this.#socket._handle?.setReferenced(this.#awaited.size > 0);
  }

  checkTimeout(now: number): void {
    for (const transfer of this.#transfers) transfer.checkTimeout(now);
    if (this.#transfers.size > 0 || now < this.#deadline) return;
    stopSharing(this.#route, this);
    this.#session.destroy();
  }
}
