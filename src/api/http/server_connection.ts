// One connection of a server, which is also its socket's `parser`. It pairs each request with a response, sends the
// responses in order, and stops reading when the peer does not take them.
import {
  type AsyncContext,
  captureTicket,
  currentContext,
  enterTicket,
  leaveTicket,
  releaseTicket,
  setContext,
  type Ticket,
  tracksSmallJobs,
} from '../../engine/async_context.ts';
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { IdleTimer } from '../net/idle_timer.ts';
import { StreamHandle } from '../net/stream_handle.ts';
import { isObserved } from '../perf_hooks/timeline.ts';
import { nowMs } from '../timers/timers_binding.js';
import { connectionReset } from './errors.ts';
import { type Head, HeadFlag } from './head.ts';
import { type IncomingMessage, kIncoming, takeHead } from './incoming_message.ts';
import type { IncomingState, Source } from './incoming_state.ts';
import { MessageKind, MessageReader, type ParseError } from './message_reader.ts';
import { kState } from './outgoing_message.ts';
import type { Carrier, HttpSocket, OutgoingState } from './outgoing_state.ts';
import { STATUS_CODES } from './protocol.ts';
import type { ServerResponse } from './server_response.ts';
import { type HttpServer, type Serving, servingOf } from './serving.ts';
import { defaultMaxHeaderSize, fieldLimitOf, Strictness, strictnessOf } from './settings.ts';
import { changeListeners, dropListeners, type SocketWatcher } from './socket_listeners.ts';

const timing = lazy(() => import('./timing.ts'));
const upgrading = lazy(() => import('./upgrade_stream.ts'));
const requestStarts = channel('http.server.request.start');
const responseFinishes = channel('http.server.response.finish');

export const saysContinue = /(?:^|\W)100-continue(?:$|\W)/i;

/** With this many responses to send, a connection is not read. Those that are still empty count as no bytes. */
const mostUnsent = 16_384;

const statusOfFault: Record<string, number | undefined> = {
  HPE_HEADER_OVERFLOW: 431,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};

const requestOf = (response: OutgoingState): IncomingMessage => (response.message as ServerResponse).req;

function refuseEncoding(): never {
  throw codedError(
    Error,
    'ERR_HTTP_SOCKET_ENCODING',
    'Changing the socket encoding is not allowed per RFC7230 Section 3.',
  );
}

function closeExchange(response: OutgoingState): void {
  response.close();
  const request = response.request as IncomingState;
  if (request.isUnwatched) request.dumped = request.passed = true;
  else request.dumpIfUnread();
}

export class ServerConnection extends MessageReader implements Carrier, SocketWatcher, Source {
  declare readonly server: HttpServer;
  declare readonly serving: Serving;
  /** The request whose body is arriving. */
  arriving: IncomingState | null = null;
  /** That request's, if callbacks are tracked: its body comes under the same resource as its head. */
  ticket: Ticket = undefined;
  /** The responses that have not been sent, linked by `next`. The first has the socket. */
  first: OutgoingState | null = null;
  last: OutgoingState | null = null;
  /** When the message in progress began, or the connection if there has been none; otherwise zero. */
  startedMs = 0;
  requestCount = 0;
  unsentCount = 0;
  queuedBytes = 0;
  /** Reading has stopped until the peer takes its responses. */
  isCongested = false;
  hasFailed = false;
  isOver = false;
  /** The socket's own timeout stands in for the keep-alive timeout. */
  hasBorrowedTimeout = false;
  keepAliveTimer: IdleTimer | undefined = undefined;
  keepAliveMs = 0;
  /** Takes the socket over once the body of an upgrade request has passed. */
  afterUpgradeBody: ((rest: Buffer) => void) | undefined = undefined;
  declare readonly isRelaxed: boolean;
  declare readonly context: AsyncContext;

  constructor(server: HttpServer, socket: HttpSocket) {
    const strictness = strictnessOf(server);
    super(MessageKind.request, strictness, server.maxHeaderSize || defaultMaxHeaderSize());
    this.server = server;
    this.serving = servingOf(server);
    this.isRelaxed = strictness !== Strictness.strict;
    this.context = currentContext();
    this.startedMs = nowMs() || 1;
    this.serving.connections.add(this);
    socket.server = server;
    socket.parser = this;
    socket._httpMessage ??= null;
    socket.setEncoding = refuseEncoding;
    if (server.timeout && typeof socket.setTimeout === 'function') socket.setTimeout(server.timeout);
    dropListeners(socket);
    changeListeners(socket, socket.on);
    this.listenTo(socket);
  }

  get incoming(): IncomingMessage | null {
    return this.arriving?.message ?? (this.last === null ? null : requestOf(this.last));
  }

  /** Packages replace these two, to keep a parser from being reused. */
  free(): void {}
  close(): void {}

  protected onHead(head: Head): void {
    if (!tracksSmallJobs()) {
      setContext(this.context);
      this.#receive(head);
      return;
    }
    const ticket = captureTicket('HTTPINCOMINGMESSAGE', { type: 'HTTPINCOMINGMESSAGE', socket: this.socket });
    this.ticket = ticket;
    enterTicket(ticket);
    this.#receive(head);
    leaveTicket(ticket);
  }

  #dropTicket(): void {
    if (this.ticket === undefined) return;
    releaseTicket(this.ticket);
    this.ticket = undefined;
  }

  #receive(head: Head): void {
    const { server, serving, socket } = this;
    if (this.hasBorrowedTimeout) {
      this.hasBorrowedTimeout = false;
      socket.setTimeout(server.timeout || 0);
    }
    const fieldLimit = fieldLimitOf(server.maxHeadersCount);
    if (head.fieldCount > fieldLimit) return this.#refuseHead();
    const request = new serving.IncomingMessage(socket);
    const state = takeHead(request, head, this, fieldLimit);
    request.method = head.method;
    request.url = head.subject;
    if (server.joinDuplicateHeaders) request.joinDuplicateHeaders = true;
    this.arriving = state;
    if (head.upgrades && this.#upgrade(request, head)) return;
    const isEmpty = (head.flags & (HeadFlag.hasLength | HeadFlag.hasCoding)) === 0;
    if (isEmpty && serving.optimizesEmptyRequests) state.ended = state.dumped = state.passed = true;

    const response = new serving.ServerResponse(request, serving.responseOptions(server, socket));
    const outgoing = response[kState];
    outgoing.carrier = this;
    outgoing.request = state;
    outgoing.shouldKeepAlive = head.keepsAlive;
    outgoing.keepAliveTimeout = server.keepAliveTimeout;
    outgoing.mostRequests = server.maxRequestsPerSocket ?? 0;
    outgoing.uniqueNames = serving.uniqueNames;
    outgoing.isRelaxed = this.isRelaxed;
    if (requestStarts.hasSubscribers) requestStarts.publish({ request, response, socket, server });
    if (isObserved('http')) timing().timeServing(request, response);
    this.#enqueue(outgoing);
    if (head.major !== 1 || head.minor !== 1) server.emit('request', request, response);
    else this.#dispatch(request, response, head);
  }

  /** To drop some fields would let the program see another request than the parser did. */
  #refuseHead(): void {
    this.fail(['HPE_HEADER_OVERFLOW', 'Header overflow']);
    this.stopListening();
  }

  #dispatch(request: IncomingMessage, response: ServerResponse, head: Head): void {
    const { server } = this;
    const most = server.maxRequestsPerSocket ?? 0;
    if (most > 0) response[kState].reachedMostRequests = ++this.requestCount >= most;
    if ((head.flags & HeadFlag.hasHost) === 0 && server.requireHostHeader) {
      response.writeHead(400, ['Connection', 'close']).end();
    } else if (most > 0 && this.requestCount > most) {
      server.emit('dropRequest', request, this.socket);
      response.writeHead(503).end();
    } else if ((head.flags & HeadFlag.hasExpectation) === 0) {
      server.emit('request', request, response);
    } else if (saysContinue.test(request.headers.expect as string)) {
      response[kState].expectsContinue = true;
      if (server.emit('checkContinue', request, response)) return;
      response.writeContinue();
      server.emit('request', request, response);
    } else if (!server.emit('checkExpectation', request, response)) {
      response.writeHead(417).end();
    }
  }

  protected onBody(chunk: Buffer): void {
    const { ticket } = this;
    if (ticket !== undefined) enterTicket(ticket);
    if (this.arriving?.receive(chunk) === false) this.socket.pause();
    if (ticket !== undefined) leaveTicket(ticket);
  }

  protected onEnd(trailers: Head | undefined): void {
    const { arriving: request, ticket } = this;
    this.arriving = null;
    this.startedMs = 0;
    if (ticket !== undefined) enterTicket(ticket);
    request?.complete(trailers);
    if (ticket !== undefined) leaveTicket(ticket);
    this.#dropTicket();
    if (this.afterUpgradeBody !== undefined) return this.afterUpgradeBody(this.#handOver());
    if (this.isOver) return;
    if (this.first === null) return this.#awaitNextRequest();
    if (!this.#isBehind()) return this.onDemand();
    this.isCongested = true;
    // Unread, the socket cannot tell that its peer has gone, so the wait counts against the next request.
    if (this.unsentCount >= mostUnsent) this.startedMs = nowMs();
    this.socket.pause();
    this.socket.unshift(this.takeRest());
  }

  protected override onInputUsed(): void {
    if (this.withinMessage && this.startedMs === 0) this.startedMs = nowMs();
  }

  protected onError(error: ParseError): void {
    this.onSocketError(error);
  }

  onDemand(): void {
    const { socket } = this;
    if (socket._readableState?.flowing !== true && !this.isCongested && !this.isOver) socket.resume();
  }

  #enqueue(response: OutgoingState): void {
    const { last } = this;
    this.last = response;
    this.unsentCount++;
    if (last !== null) {
      last.next = response;
    } else {
      this.first = response;
      this.#giveSocket(response);
    }
  }

  #giveSocket(response: OutgoingState): void {
    const socket = this.socket as HttpSocket;
    if (response.destroyed) {
      socket.destroy(response.errored);
      return;
    }
    socket._httpMessage = response.message;
    response.useSocket(socket);
    if (response.message._eventsCount > 0) response.message.emit('socket', socket);
  }

  get hasMoreToSend(): boolean {
    return this.hasUnreadInput || this.first !== this.last;
  }

  onQueued(change: number): void {
    this.queuedBytes += change;
    if (change < 0 && this.isCongested) this.#relieve();
  }

  onSent(response: OutgoingState): void {
    if (this.first !== response) return;
    const socket = this.socket as HttpSocket;
    const request = response.request as IncomingState;
    if (responseFinishes.hasSubscribers) {
      responseFinishes.publish({ request: request.message, response: response.message, socket, server: this.server });
    }
    const { next } = response;
    response.next = response.socket = socket._httpMessage = null;
    this.first = next;
    if (this.unsentCount-- === mostUnsent) this.startedMs = 0;
    if (this.isCongested && !response.isLast) this.#relieve();
    if (next === null) this.last = null;
    if (!request.isUnwatched) request.dumpIfUnread();
    nextTick(closeExchange, response);
    if (response.isLast) {
      if (typeof socket.destroySoon === 'function') socket.destroySoon();
      else socket.end();
    } else if (next !== null) {
      this.#giveSocket(next);
      next.flush();
    } else if (!this.isOver) {
      this.#awaitNextRequest();
    }
  }

  #isBehind(): boolean {
    const writer = this.socket._writableState;
    return (
      writer?.needDrain === true || this.queuedBytes > (writer?.highWaterMark ?? 0) || this.unsentCount >= mostUnsent
    );
  }

  #relieve(): void {
    if (this.#isBehind()) return;
    this.isCongested = false;
    this.onDemand();
  }

  /** On a native socket one timer serves all requests, and traffic never touches it. */
  #awaitNextRequest(): void {
    const { server, socket } = this;
    if (this.isCongested) this.#relieve();
    this.onDemand();
    if (!(server.keepAliveTimeout > 0)) return;
    const margin = server.keepAliveTimeoutBuffer;
    const ms = Math.min(server.keepAliveTimeout + (margin >= 0 ? margin : 1000), 2 ** 31 - 1);
    if (socket.timeout || !(socket._handle instanceof StreamHandle)) {
      this.hasBorrowedTimeout = typeof socket.setTimeout === 'function';
      if (this.hasBorrowedTimeout) socket.setTimeout(ms);
    } else if (ms === this.keepAliveMs) {
      this.keepAliveTimer?.wake();
    } else {
      this.keepAliveTimer?.stop();
      this.keepAliveTimer = new IdleTimer(this, ms);
      this.keepAliveMs = ms;
    }
  }

  // These two are for the IdleTimer.
  get _handle(): StreamHandle | null {
    return this.socket._handle;
  }

  _onTimeout(): void {
    if (this.first === null && !this.socket.timeout && this.server.keepAliveTimeout > 0) this.socket._onTimeout();
  }

  #upgrade(request: IncomingMessage, head: Head): boolean {
    const { server, socket } = this;
    const isConnect = head.method === 'CONNECT';
    request.upgrade = isConnect || Boolean(server.shouldUpgradeCallback?.(request) ?? server.listenerCount('upgrade'));
    if (!request.upgrade) return false;
    const event = isConnect ? 'connect' : 'upgrade';
    if (server.listenerCount(event) === 0) {
      this.#handOver();
      socket.destroy();
    } else if (head.hasBody) {
      upgrading().upgradeAfterBody(this, request);
    } else {
      this.arriving = null;
      request[kIncoming].complete(undefined);
      server.emit(event, request, socket, this.#handOver());
    }
    return true;
  }

  /** Gives the socket up to another protocol, and returns what has arrived of that. */
  #handOver(): Buffer {
    const { socket } = this;
    const rest = this.takeRest();
    dropListeners(socket);
    Reflect.deleteProperty(socket, 'setEncoding');
    this.#retire();
    this.release();
    socket.readableFlowing = null;
    return rest;
  }

  #retire(): void {
    this.isOver = true;
    this.#dropTicket();
    this.keepAliveTimer?.stop();
    this.serving.connections.delete(this);
    (this.socket as HttpSocket).parser = null;
  }

  /** Neither receiving a request nor answering one. */
  closeIfIdle(): void {
    if (this.withinMessage || this.afterUpgradeBody !== undefined) return;
    if (this.last === null && this.socket._handle?.writeQueueSize) this.socket.destroySoon();
    else if (this.last === null) this.socket.destroy();
    else if (this.last === this.first && this.last.ended) this.last.isLast = true;
  }

  checkDeadlines(now: number, headersMs: number, requestMs: number): void {
    if (this.startedMs === 0) return;
    const age = now - this.startedMs;
    if (!(this.arriving === null && headersMs > 0 && age > headersMs) && !(requestMs > 0 && age > requestMs)) return;
    this.startedMs = 0;
    this.onSocketError(codedError(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
  }

  onSocketError(error: Error & { code?: string }): void {
    const { socket } = this;
    // Destroying the socket reports the same error again.
    if (this.hasFailed && socket.destroyed) return;
    this.hasFailed = true;
    if (this.server.emit('clientError', error, socket)) return;
    if (socket.writable && !this.first?.headerSent) {
      const status = statusOfFault[error.code ?? ''] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  onSocketEnd(): void {
    const error = this.finish();
    if (this.isOver) return;
    if (error !== undefined && !this.hasFailed) this.onSocketError(error);
    else if (this.server.httpAllowHalfOpen && this.last !== null) this.last.isLast = true;
    else this.socket.end();
  }

  onSocketDrain(): void {
    if (this.isCongested) this.#relieve();
    this.first?.announceDrain();
  }

  onSocketTimeout(): void {
    const { socket } = this;
    const heard = [this.arriving?.message, this.first?.message, this.server].map((each) =>
      each?.emit('timeout', socket),
    );
    if (!heard.includes(true)) socket.destroy();
  }

  onSocketClose(): void {
    if (this.isOver) return;
    this.#retire();
    this.release();
    this.free();
    const { first, arriving } = this;
    this.first = this.last = null;
    for (let response = first; response !== null; response = response.next) abort(response.request as IncomingState);
    if (arriving !== null && this.afterUpgradeBody !== undefined) abort(arriving);
    for (let response = first; response !== null; response = response.next) response.close();
  }
}

function abort(request: IncomingState): void {
  request.message.destroy(connectionReset('aborted'));
  request.interrupt();
}

/** The listener for a server's 'connection' event, or 'secureConnection'. */
export function connectionListener(this: HttpServer, socket: HttpSocket): void {
  new ServerConnection(this, socket);
}
