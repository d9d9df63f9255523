// The client's side of a connection: it sends one request at a time, and reads its response. It stays with its socket
// from request to request, but reads only while it has one, since between them the socket is its agent's.
import { enterTicket, leaveTicket } from '../../engine/async_context.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { isObserved } from '../perf_hooks/timeline.ts';
import { type ClientRequest, closeRequest, kTicket } from './client_request.ts';
import { connectionReset } from './errors.ts';
import type { Head } from './head.ts';
import { IncomingMessage, kIncoming, takeHead } from './incoming_message.ts';
import type { IncomingState, Source } from './incoming_state.ts';
import { MessageKind, MessageReader, type ParseError, readerOf } from './message_reader.ts';
import { kState } from './outgoing_message.ts';
import type { Carrier, HttpSocket } from './outgoing_state.ts';
import { defaultMaxHeaderSize, fieldLimitOf, Strictness, strictnessOf } from './settings.ts';
import {
  dropListeners,
  onSocketClose,
  onSocketDrain,
  onSocketEnd,
  onSocketError,
  onSocketTimeout,
  type SocketWatcher,
} from './socket_listeners.ts';

const timing = lazy(() => import('./timing.ts'));
const failures = channel('http.client.request.error');
const responses = channel('http.client.response.finish');

export function failRequest(request: ClientRequest, error: unknown): void {
  if (failures.hasSubscribers) failures.publish({ request, error });
  request.emit('error', error);
}

function connectionOf(socket: HttpSocket): ClientConnection | undefined {
  const reader = readerOf(socket);
  return reader instanceof ClientConnection ? reader : undefined;
}

/** The request hears of a timeout once for each time that it asked. */
export function onRequestTimeout(this: HttpSocket): void {
  const request = connectionOf(this)?.request;
  this.removeListener('timeout', onRequestTimeout);
  if (!request) return;
  request.timeoutCb = null;
  request.emit('timeout');
}

function onResponseEnd(this: IncomingMessage): void {
  (this[kIncoming].source as ClientConnection).onResponseRead(this);
}

function freeSocket(request: ClientRequest, socket: HttpSocket): void {
  closeRequest(request);
  socket.emit('free');
}

export class ClientConnection extends MessageReader implements Carrier, SocketWatcher, Source {
  request: ClientRequest | null = null;
  /** The response whose body is arriving. */
  arriving: IncomingState | null = null;
  readonly hasMoreToSend = false;
  /** A request is about to start. */
  isReserved = false;
  earlyError: Error | undefined = undefined;
  hasClosed = false;
  reportTiming: ((response: IncomingMessage) => void) | undefined = undefined;

  constructor(socket: HttpSocket) {
    super(MessageKind.response, Strictness.strict, 0);
    dropListeners(socket);
    this.attachTo(socket);
    socket.on('error', onSocketError).on('close', onSocketClose);
  }

  /** From now on, an error of the socket is kept for the next request. */
  static reserve(socket: HttpSocket): ClientConnection {
    const connection = connectionOf(socket) ?? new ClientConnection(socket);
    connection.isReserved = true;
    return connection;
  }

  get incoming(): IncomingMessage | null {
    return this.request?.res ?? null;
  }

  carry(request: ClientRequest): void {
    const socket = this.socket as HttpSocket;
    const state = request[kState];
    this.reset(strictnessOf(request), request.maxHeaderSize || defaultMaxHeaderSize());
    this.request = socket._httpMessage = request;
    this.isReserved = false;
    this.reportTiming = isObserved('http') ? timing().timeRequest(request) : undefined;
    state.carrier = request.parser = socket.parser = this;
    state.useSocket(socket);
    socket.on('end', onSocketEnd);
    if (!state.ended) socket.on('drain', onSocketDrain);
    this.listenTo(socket);
    if (request.timeoutCb) socket.on('timeout', onRequestTimeout);
    request.emit('socket', socket);
    if (this.earlyError !== undefined) this.onSocketError(this.earlyError);
    if (this.hasClosed) this.onSocketClose();
    state.flush();
  }

  #stopParsing(): void {
    (this.socket as HttpSocket).parser = null;
    if (this.request !== null) this.request.parser = null;
    this.stopListening();
    this.socket.removeListener('end', onSocketEnd);
    if (this.socket._events.drain !== undefined) this.socket.removeListener('drain', onSocketDrain);
  }

  #detach(request: ClientRequest): void {
    const { socket } = this;
    this.#stopParsing();
    this.request = null;
    socket.removeListener('timeout', onSocketTimeout);
    if (request.timeoutCb) socket.removeListener('timeout', onRequestTimeout);
    request.timeoutCb = null;
  }

  /** Bytes that nobody asked for would be taken for the answer to the next request. */
  protected override passToSocket(chunk: Buffer): void {
    if (this.request === null && this.socket.listenerCount('data') === 0) this.socket.destroy();
    else super.passToSocket(chunk);
  }

  protected onHead(head: Head): void {
    const { request } = this;
    if (request === null || request.res !== null) return this.#refuseExtraResponse();
    enterTicket(request[kTicket]);
    this.#receive(request, head);
    leaveTicket(request[kTicket]);
  }

  #receive(request: ClientRequest, head: Head): void {
    const { socket } = this;
    const response = new IncomingMessage(socket);
    const state = takeHead(response, head, this, fieldLimitOf(request.maxHeadersCount));
    response.statusCode = head.status;
    response.statusMessage = head.subject;
    if (request.joinDuplicateHeaders) response.joinDuplicateHeaders = true;
    if (head.upgrades || request.method === 'CONNECT') return this.#upgrade(request, response);
    if (head.status >= 100 && head.status < 200 && head.status !== 101) return announceInterim(request, response);

    if (request.method === 'HEAD') this.skipBody();
    // Without a body, a missing length does not mean that the connection has to end.
    if (!(request.method === 'HEAD' ? head.wantsToStay : head.keepsAlive)) request[kState].shouldKeepAlive = false;
    this.arriving = state;
    request.res = response;
    response.req = request;
    response.on('end', onResponseEnd);
    socket.on('timeout', onSocketTimeout);
    this.reportTiming?.(response);
    if (responses.hasSubscribers) responses.publish({ request, response });
    if (request.aborted || !request.emit('response', response)) response._dump();
  }

  #refuseExtraResponse(): void {
    this.takeRest();
    this.socket.destroy();
  }

  #upgrade(request: ClientRequest, response: IncomingMessage): void {
    const socket = this.socket as HttpSocket;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    const rest = this.takeRest();
    request.res = response;
    response.upgrade = true;
    response[kIncoming].source = null;
    response[kIncoming].complete(undefined);
    if (request.listenerCount(event) === 0) {
      this.#stopParsing();
      socket.destroy();
      return;
    }
    this.#detach(request);
    dropListeners(socket);
    this.release();
    request.upgradeOrConnect = true;
    socket.emit('agentRemove');
    socket._httpMessage = socket.readableFlowing = null;
    request.emit(event, response, socket, rest);
    closeRequest(request);
  }

  protected onBody(chunk: Buffer): void {
    const { request } = this;
    if (request !== null) enterTicket(request[kTicket]);
    if (this.arriving?.receive(chunk) === false) this.socket.pause();
    if (request !== null) leaveTicket(request[kTicket]);
  }

  protected onEnd(trailers: Head | undefined): void {
    const { request, arriving: response } = this;
    if (response === null) return;
    this.arriving = null;
    if (request !== null) enterTicket(request[kTicket]);
    response.complete(trailers);
    if (request !== null) leaveTicket(request[kTicket]);
    this.onDemand();
  }

  protected onError(error: ParseError): void {
    const { request } = this;
    this.#stopParsing();
    this.socket.destroy();
    if (request !== null) this.#fail(request, error);
  }

  protected override onInputUsed(): void {
    // The start of a second response must not be left to spoil the next exchange.
    if (this.withinMessage && this.request?.res?.complete) this.#refuseExtraResponse();
  }

  onDemand(): void {
    if (this.request !== null && this.socket._readableState?.flowing !== true) this.socket.resume();
  }

  onQueued(): void {}

  onSent(): void {
    const response = this.request?.res;
    if (response?.readableEnded) nextTick(() => this.onResponseRead(response));
  }

  onResponseRead(response: IncomingMessage): void {
    const { request, socket } = this;
    if (request === null || request.res !== response) return;
    const state = request[kState];
    if (!state.shouldKeepAlive) {
      if (!socket.writable) return;
      if (typeof socket.destroySoon === 'function') socket.destroySoon();
      else socket.end();
    } else if (state.sent && !response.aborted && !socket.destroyed) {
      this.#detach(request);
      // Whatever is done to the request or response from now on must leave the socket alone.
      state.destroyed = true;
      response.socket = null as never;
      nextTick(freeSocket, request, socket);
    }
  }

  #fail(request: ClientRequest, error: Error): void {
    this.socket._hadError = true;
    enterTicket(request[kTicket]);
    failRequest(request, error);
    leaveTicket(request[kTicket]);
  }

  #failIfUnanswered(request: ClientRequest): void {
    if (request.res === null && !this.socket._hadError) this.#fail(request, connectionReset('socket hang up'));
  }

  onSocketError(error: Error): void {
    if (this.request !== null) {
      // A body with no stated length is not finished: only an orderly end says that it is whole.
      this.#fail(this.request, error);
      this.#stopParsing();
    } else if (this.isReserved) {
      this.earlyError = error;
    } else {
      this.socket.destroy().emit('agentRemove');
    }
  }

  onSocketEnd(): void {
    if (this.request !== null) this.#failIfUnanswered(this.request);
    this.finish();
    this.#stopParsing();
    this.socket.destroy();
  }

  onSocketDrain(): void {
    this.request?.[kState].announceDrain();
  }

  onSocketTimeout(): void {
    this.incoming?.emit('timeout');
  }

  onSocketClose(): void {
    const { request } = this;
    this.hasClosed = true;
    if (request === null) return this.release();
    enterTicket(request[kTicket]);
    const response = request.res;
    request[kState].destroyed = true;
    if (response !== null && !response.complete) response.destroy(connectionReset('aborted'));
    this.arriving = null;
    this.#failIfUnanswered(request);
    this.#stopParsing();
    closeRequest(request);
    this.release();
    leaveTicket(request[kTicket]);
  }
}

function announceInterim(request: ClientRequest, response: IncomingMessage): void {
  const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } = response;
  if (statusCode === 100) request.emit('continue');
  const information = {
    statusCode,
    statusMessage,
    httpVersion,
    httpVersionMajor,
    httpVersionMinor,
    headers,
    rawHeaders,
  };
  request.emit('information', information);
}
