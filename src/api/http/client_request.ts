// ClientRequest: turns options into a request head, and gets a socket from an agent. client_connection.ts takes over there.
import { captureTicket, enterTicket, leaveTicket, releaseTicket, type Ticket } from '../../engine/async_context.ts';
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import type { AbortSignalLike } from '../../engine/validate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { withMembersOf } from '../events/legacy_constructor.ts';
import { checkedDuration } from '../net/idle_timer.ts';
import { connect } from '../net/socket.ts';
import type { Done } from '../stream/options.ts';
import { urlToHttpOptions } from '../url/http_options.ts';
import { isURL } from '../url/is_url.ts';
import { type Agent, type ConnectionOptions, defaultAgent, type OnSocket, openWith } from './agent.ts';
import { ClientConnection, failRequest, onRequestTimeout } from './client_connection.ts';
import { connectionReset, headersSent, invalidToken } from './errors.ts';
import { type FieldValue, isToken, uniqueNamesOf } from './fields.ts';
import type { IncomingMessage } from './incoming_message.ts';
import { type GivenFields, storeHead } from './outgoing_head.ts';
import { initOutgoing, kState, OutgoingMessage } from './outgoing_message.ts';
import type { Chunk, HttpSocket } from './outgoing_state.ts';
import { copyParsingOptions, type ParsingOptions, Strictness, strictnessOf } from './settings.ts';

const urlOptions = lazy(() => import('./url_options.ts'));
const aborting = lazy(() => import('../stream/add_abort_signal.ts'));
const proxying = lazy(() => import('./proxy.ts'));
const creations = channel('http.client.request.created');
const starts = channel('http.client.request.start');

export interface RequestOptions extends ConnectionOptions, ParsingOptions {
  protocol?: string;
  hostname?: string | null;
  defaultPort?: number | string;
  method?: string;
  headers?: GivenFields;
  auth?: string;
  agent?: Agent | boolean | null;
  /** What stands in for a missing agent; https passes its own. */
  _defaultAgent?: Agent;
  createConnection?: (options: ConnectionOptions, callback: OnSocket) => HttpSocket | undefined;
  setHost?: boolean;
  setDefaultHeaders?: boolean;
  uniqueHeaders?: string[];
  signal?: AbortSignalLike | undefined;
}

export type ResponseListener = (response: IncomingMessage) => void;
/** A request's events come as its own callbacks, whichever request opened the socket. */
export const kTicket: unique symbol = Symbol('ticket');
const kPath: unique symbol = Symbol('path');

const unescapedInPath = /[^\u0021-\u00ff]/;
const bodilessByDefault = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);

function checkedPath(given: unknown): string {
  const path = String(given);
  if (path === '/' || !unescapedInPath.test(path)) return path;
  throw codedError(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
}

function checkedMethod(method: unknown): string {
  if (method === undefined || method === null || method === '') return 'GET';
  if (method === 'GET' || method === 'POST') return method;
  if (typeof method !== 'string') throw invalidArgType('options.method', 'string', method);
  if (!isToken(method)) throw invalidToken('Method', method);
  return method.toUpperCase();
}

function checkedHost(host: unknown, name: string): string | null | undefined {
  if (host === undefined || host === null || typeof host === 'string') return host;
  throw invalidArgType(name, ['string', 'undefined', 'null'], host);
}

/** The arguments of request(), as one object of options that is the caller's to change, and the callback. */
export function requestArguments(input: unknown, second: unknown, third: unknown): [RequestOptions, unknown] {
  if (typeof input !== 'string' && !isURL(input)) return [{ ...(input as object) }, second];
  const options = (
    typeof input === 'string' ? urlOptions().optionsOfUrl(input) : { ...urlToHttpOptions(input) }
  ) as RequestOptions;
  return typeof second === 'function' ? [options, second] : [Object.assign(options, second), third];
}

function chooseAgent(options: RequestOptions, fallback: Agent): Agent | undefined {
  const { agent } = options;
  if (agent === false) return new (fallback.constructor as typeof Agent)();
  if (agent === undefined || agent === null)
    return typeof options.createConnection === 'function' ? undefined : fallback;
  if (typeof (agent as Agent).addRequest === 'function') return agent as Agent;
  throw invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

export function authorityOf(host: string, port: unknown): string {
  const colon = host.indexOf(':');
  const isBareIpv6 = colon >= 0 && host.includes(':', colon + 1) && !host.startsWith('[');
  return (isBareIpv6 ? `[${host}]` : host) + (port === undefined ? '' : `:${port}`);
}

/** One string for one origin, so that the line that was checked for it is found again by address. */
const lastAuthority: { host: string; port: unknown; text: string } = { host: '', port: undefined, text: '' };

function hostField(host: string, port: unknown): string {
  if (host !== lastAuthority.host || port !== lastAuthority.port) {
    Object.assign(lastAuthority, { host, port, text: authorityOf(host, port) });
  }
  return lastAuthority.text;
}

function takeHeaders(request: ClientRequest, options: RequestOptions, authority: string): void {
  const headers = options.headers as Record<string, FieldValue> | undefined;
  if (headers) for (const name of Object.keys(headers)) request.setHeader(name, headers[name] as FieldValue);
  const setsHost = options.setHost === undefined ? options.setDefaultHeaders !== false : options.setHost;
  if (setsHost && !request[kState].fields?.find('host')?.value) request.setHeader('Host', authority);
  if (options.auth && !request.getHeader('authorization')) {
    request.setHeader('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);
  }
}

function requestLine(request: ClientRequest): string {
  const { method } = request;
  if (method !== 'GET' && method !== 'POST' && !isToken(method)) throw invalidToken('Method', method);
  return `${method} ${request.path} HTTP/1.1\r\n`;
}

function whenConnected(request: ClientRequest, act: (socket: HttpSocket) => void): void {
  const { socket } = request;
  if (!socket) request.once('socket', () => whenConnected(request, act));
  else if (socket.connecting) socket.once('connect', () => act(socket));
  else act(socket);
}

function startOn(request: ClientRequest, connection: ClientConnection | undefined, error: Error | undefined): void {
  enterTicket(request[kTicket]);
  const state = request[kState];
  if (state.destroyed || connection === undefined)
    giveUp(request, connection?.socket, error ?? connection?.socket.errored ?? undefined);
  else connection.carry(request);
  leaveTicket(request[kTicket]);
}

export function closeRequest(request: ClientRequest): void {
  if (!request[kState].closed) releaseTicket(request[kTicket]);
  request[kState].close();
}

function giveUp(request: ClientRequest, socket: HttpSocket | undefined, failure: Error | undefined): void {
  const state = request[kState];
  state.destroyed = true;
  if (request.agent && socket?.destroyed === false) socket.emit('free');
  else socket?.destroy();
  const error = failure ?? state.errored ?? (request.aborted ? undefined : connectionReset('socket hang up'));
  if (error) failRequest(request, error);
  closeRequest(request);
}

class ClientRequestClass extends OutgoingMessage {
  declare agent: Agent | undefined;
  declare socketPath: string | undefined;
  declare method: string;
  declare host: string;
  declare protocol: string;
  declare timeout: number | undefined;
  /** Set while a timeout of the socket would be the request's too. */
  declare timeoutCb: ((this: HttpSocket) => void) | null;
  declare res: IncomingMessage | null;
  declare parser: object | null;
  declare aborted: boolean;
  declare upgradeOrConnect: boolean;
  declare reusedSocket: boolean;
  declare maxHeadersCount: number | null;
  declare maxHeaderSize: number | undefined;
  declare joinDuplicateHeaders: boolean | undefined;
  declare [kPath]: string;
  declare [kTicket]: Ticket;

  constructor(_input?: unknown, _options?: unknown, _callback?: unknown) {
    super();
  }

  get path(): string {
    return this[kPath];
  }

  set path(path: string) {
    this[kPath] = checkedPath(path);
  }

  override _implicitHeader(): void {
    const state = this[kState];
    if (state.header) throw headersSent('render');
    storeHead(state, requestLine(this), 0, state.fields);
  }

  override end(chunk?: Chunk | Done | null, encoding?: string | Done | null, callback?: Done): this {
    const isFirst = !this[kState].ended;
    super.end(chunk, encoding, callback);
    if (isFirst && starts.hasSubscribers) starts.publish({ request: this });
    return this;
  }

  /** How an agent hands over the socket, or says that there will be none. */
  onSocket(socket: HttpSocket | undefined | null, error?: Error): void {
    nextTick(startOn, this, socket && !error ? ClientConnection.reserve(socket) : undefined, error);
  }

  abort(): void {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: Error): this {
    const state = this[kState];
    if (state.destroyed) return this;
    state.destroyed = true;
    state.errored = error ?? null;
    this.res?._dump();
    // Without a socket yet, it is reported when the agent brings one.
    state.socket?.destroy(error);
    return this;
  }

  override setTimeout(ms: number, callback?: () => void): this {
    if (this.res?.readableEnded) return this;
    const duration = checkedDuration(ms, 'msecs');
    if (this.parser && !this.timeoutCb) this.socket?.on('timeout', onRequestTimeout);
    this.timeoutCb = onRequestTimeout;
    if (callback) this.once('timeout', callback);
    whenConnected(this, (socket) => socket.setTimeout(duration));
    return this;
  }

  clearTimeout(callback?: () => void): void {
    this.setTimeout(0, callback);
  }

  setNoDelay(noDelay?: boolean): void {
    whenConnected(this, (socket) => socket.setNoDelay(noDelay));
  }

  setSocketKeepAlive(enable?: boolean, initialDelay?: number): void {
    whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
  }
}

const construct = function ClientRequest(
  this: ClientRequest,
  input?: unknown,
  second?: unknown,
  third?: unknown,
): void {
  const { 0: options, 1: callback } = requestArguments(input, second, third);
  const state = initOutgoing(this, options);
  const fallback = options._defaultAgent || defaultAgent();
  const agent = chooseAgent(options, fallback);
  const protocol = options.protocol || fallback.protocol;
  const expected = agent?.protocol || fallback.protocol;
  this.agent = agent;
  this[kPath] = options.path ? checkedPath(options.path) : '/';
  if (protocol !== expected) {
    throw codedError(TypeError, 'ERR_INVALID_PROTOCOL', `Protocol "${protocol}" not supported. Expected "${expected}"`);
  }
  const defaultPort = options.defaultPort || agent?.defaultPort;
  const port = options.port || defaultPort || 80;
  const host =
    checkedHost(options.hostname, 'options.hostname') || checkedHost(options.host, 'options.host') || 'localhost';
  this.socketPath = options.socketPath;
  this.timeout = options.timeout === undefined ? undefined : checkedDuration(options.timeout, 'timeout');
  this.method = checkedMethod(options.method);
  copyParsingOptions(this, options);
  this.host = host;
  this.protocol = protocol;
  this.res = this.parser = this.maxHeadersCount = null;
  this.timeoutCb = this.timeout !== undefined || agent?.options?.timeout ? onRequestTimeout : null;
  this.aborted = this.upgradeOrConnect = this.reusedSocket = false;
  this[kTicket] = captureTicket('HTTPCLIENTREQUEST', { type: 'HTTPCLIENTREQUEST', req: this });
  if (options.signal) {
    aborting().addAbortSignal(options.signal, this);
    options.signal = undefined;
  }
  if (callback) this.on('response', callback as ResponseListener);

  state.isRelaxed = strictnessOf(options) !== Strictness.strict;
  state.uniqueNames = uniqueNamesOf(options.uniqueHeaders);
  state.chunksByDefault = !bodilessByDefault.has(this.method);
  state.isPooled = agent !== undefined;
  state.shouldKeepAlive = agent !== undefined && (Boolean(agent.keepAlive) || Number.isFinite(agent.maxSockets));
  if (options.setDefaultHeaders === false) state.removedConnection = state.removedLength = state.removedCoding = true;
  options.host = host;
  options.port = port;
  writeHeadOf(this, options, hostField(host, Number(port) === Number(defaultPort) ? undefined : port));
  if (agent !== undefined) agent.addRequest(this, options);
  else connectAlone(this, options);
  if (creations.hasSubscribers) creations.publish({ request: this });
};

function writeHeadOf(request: ClientRequest, options: RequestOptions, authority: string): void {
  const isList = Array.isArray(options.headers);
  if (!isList) takeHeaders(request, options, authority);
  const extra = request.agent?.options?.proxyEnv ? proxying().routeThroughProxy(request, options, authority) : [];
  if (isList) {
    const fields = extra.length === 0 ? options.headers : [...(options.headers as unknown[]).flat(), ...extra];
    storeHead(request[kState], requestLine(request), 0, fields as GivenFields);
    return;
  }
  for (let i = 0; i < extra.length; i += 2) request.setHeader(extra[i] as string, extra[i + 1] as string);
  if (request[kState].fields?.find('expect')?.value) request._implicitHeader();
}

function connectAlone(request: ClientRequest, options: RequestOptions): void {
  options.path = options.socketPath;
  const create = options.createConnection ?? ((target) => connect(target));
  const deliver: OnSocket = (error, socket) => request.onSocket(socket, error ?? undefined);
  try {
    openWith(create, undefined, options, deliver);
  } catch (error) {
    deliver(error as Error);
  }
}

export type ClientRequest = ClientRequestClass;
export const ClientRequest = withMembersOf(ClientRequestClass, construct, 'ClientRequest');
