// Http2ServerResponse: the outgoing half of a stream, in the shape of HTTP/1's ServerResponse. A response without
// trailers ends with its last data, or with its headers, and not with a frame of its own.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateFunction, validateObject, validateString } from '../../engine/validate.ts';
import { warnOnce } from '../../engine/warnings.ts';
import { invalidToken } from '../http/errors.ts';
import { linkValue } from '../http/field_values.ts';
import { validateHeaderName } from '../http/fields.ts';
import { writeAfterEnd } from '../stream/errors.ts';
import type { Done } from '../stream/options.ts';
import { Stream } from '../stream/stream.ts';
import { sensitiveHeaders } from './constants.ts';
import { http2Error, invalidStatus } from './errors.ts';
import { type GivenHeaders, type Headers, ruleFor } from './fields.ts';
import { kState } from './members.ts';
import { forbidsBody, type ServerHttp2Stream } from './server_stream.ts';
import { kRequest, type ServedStream, streamSocket } from './socket_proxy.ts';

const kResponse: unique symbol = Symbol('response');

type Served = ServerHttp2Stream & ServedStream & { [kResponse]: Http2ServerResponse };

/** Like an object with no prototype, but with fast properties. */
class HeaderTable {}
Object.setPrototypeOf(HeaderTable.prototype, null);
Reflect.deleteProperty(HeaderTable.prototype, 'constructor');

class ResponseState {
  readonly headers = new HeaderTable() as Headers;
  trailers: Headers | undefined = undefined;
  statusCode = 200;
  sendDate = true;
  ending = false;
  destroyed = false;
  closed = false;
  readonly stream: Served;

  constructor(stream: Served) {
    this.stream = stream;
  }
}

function warnOfStatusMessage(): void {
  warnOnce('Status message is not supported by HTTP/2 (RFC7540 8.1.2.4)', 'UnsupportedWarning');
}

function keyOf(name: unknown): string {
  validateString(name, 'name');
  return name.trim().toLowerCase();
}

/** The name under which a field is kept. Throws unless it may be set. */
function checkedKey(name: unknown, value: unknown): string {
  validateString(name, 'name');
  const trimmed = name.trim();
  if (trimmed === '') throw invalidToken('Header name', trimmed);
  const { lower, isPseudo } = ruleFor(trimmed);
  if (isPseudo) throw http2Error('PSEUDOHEADER_NOT_ALLOWED');
  if (value === undefined || value === null) {
    throw codedError(TypeError, 'ERR_HTTP2_INVALID_HEADER_VALUE', `Invalid value "${value}" for header "${lower}"`);
  }
  return lower;
}

/** Code written for HTTP/1 sets `connection`, which is dropped where other forbidden fields are refused. */
function putField(headers: Headers, name: unknown, value: unknown, appends: boolean): void {
  const key = checkedKey(name, value);
  if (key === 'connection') {
    const effect = 'the value will be dropped from the header and will never be in use.';
    warnOnce(`The provided connection header is not valid, ${effect}`, 'UnsupportedWarning');
  } else {
    headers[key] = appends && headers[key] !== undefined ? [headers[key], value].flat() : value;
  }
}

/** Those given replace the ones of the same name that were set before. */
function mergeFields(headers: Headers, given: GivenHeaders): void {
  if (!Array.isArray(given)) {
    const fields = given as Headers;
    for (const name of Object.keys(fields)) putField(headers, name, fields[name], false);
    if (fields[sensitiveHeaders] !== undefined) headers[sensitiveHeaders] = fields[sensitiveHeaders];
    return;
  }
  const flat: unknown[] = Array.isArray(given[0]) ? given.flat() : given;
  if (flat.length % 2 !== 0) throw invalidArgValue('headers', given);
  for (let i = 0; i < flat.length; i += 2) delete headers[keyOf(flat[i])];
  for (let i = 0; i < flat.length; i += 2) putField(headers, flat[i], flat[i + 1], true);
}

function unsentHeaders({ stream, headers }: ResponseState): Headers {
  if (stream.headersSent) throw http2Error('HEADERS_SENT');
  return headers;
}

function sendHead(state: ResponseState, endStream: boolean): void {
  state.headers[':status'] = state.statusCode;
  state.stream.respond(state.headers, {
    endStream,
    waitForTrailers: state.trailers !== undefined,
    sendDate: state.sendDate,
  });
}

function finish(response: Http2ServerResponse): void {
  const state = response[kState];
  if (state.closed) return;
  state.closed = true;
  response.emit('finish');
  response.emit('close');
}

function onClose(this: Served): void {
  const response = this[kResponse];
  // The answer to HEAD is complete with its headers, but the program has yet to end it.
  if (!this.headRequest || !this.headersSent || response[kState].ending) finish(response);
}

function onDrain(this: Served): void {
  this[kResponse].emit('drain');
}

function onTimeout(this: Served): void {
  this[kResponse].emit('timeout');
}

function onWantTrailers(this: Served): void {
  this.sendTrailers(this[kResponse][kState].trailers);
}

export class Http2ServerResponse extends Stream {
  declare readonly [kState]: ResponseState;
  declare writable: boolean;
  declare req: object | undefined;

  constructor(given: ServerHttp2Stream, options?: object) {
    super(options);
    const stream = given as Served;
    this[kState] = new ResponseState(stream);
    this.writable = true;
    this.req = stream[kRequest];
    stream[kResponse] = this;
    stream.on('close', onClose).on('drain', onDrain).on('timeout', onTimeout);
  }

  get stream(): ServerHttp2Stream {
    return this[kState].stream;
  }

  get socket(): object | undefined {
    return this[kState].closed ? undefined : streamSocket(this.stream);
  }

  get connection(): object | undefined {
    return this.socket;
  }

  get headersSent(): boolean {
    return this.stream.headersSent;
  }

  /** Packages look at it to see whether the headers have gone. */
  get _header(): boolean {
    return this.headersSent;
  }

  get writableEnded(): boolean {
    return this[kState].ending;
  }

  get finished(): boolean {
    return this[kState].ending;
  }

  get sendDate(): boolean {
    return this[kState].sendDate;
  }

  set sendDate(value: unknown) {
    this[kState].sendDate = Boolean(value);
  }

  get statusCode(): number {
    return this[kState].statusCode;
  }

  set statusCode(given: number) {
    const code = given | 0;
    if (code >= 100 && code < 200) throw http2Error('INFO_STATUS_NOT_ALLOWED');
    if (code < 100 || code > 599) throw invalidStatus(code);
    this[kState].statusCode = code;
  }

  get statusMessage(): string {
    warnOfStatusMessage();
    return '';
  }

  set statusMessage(_message: string) {
    warnOfStatusMessage();
  }

  getHeader(name: string): unknown {
    return this[kState].headers[keyOf(name)];
  }

  getHeaderNames(): string[] {
    return Object.keys(this[kState].headers);
  }

  getHeaders(): Headers {
    return Object.assign(Object.create(null), this[kState].headers);
  }

  hasHeader(name: string): boolean {
    return keyOf(name) in this[kState].headers;
  }

  setHeader(name: string, value: unknown): this {
    validateString(name, 'name');
    putField(unsentHeaders(this[kState]), name, value, false);
    return this;
  }

  appendHeader(name: string, value: unknown): this {
    validateString(name, 'name');
    putField(unsentHeaders(this[kState]), name, value, true);
    return this;
  }

  removeHeader(name: string): void {
    const key = keyOf(name);
    delete unsentHeaders(this[kState])[key];
    if (key === 'date') this.sendDate = false;
  }

  setTrailer(name: string, value: unknown): void {
    const state = this[kState];
    const key = checkedKey(name, value);
    if (state.trailers === undefined) {
      state.stream.on('wantTrailers', onWantTrailers);
      state.stream[kState].setWaitsForTrailers(true);
    }
    (state.trailers ??= new HeaderTable() as Headers)[key] = value;
  }

  addTrailers(headers: Headers): void {
    for (const name of Object.keys(headers)) this.setTrailer(name, headers[name]);
  }

  writeHead(statusCode: number, second?: string | GivenHeaders, third?: GivenHeaders): this {
    const state = this[kState];
    if (state.closed || state.stream.closed || state.stream.destroyed) return this;
    const headers = unsentHeaders(state);
    if (typeof second === 'string') warnOfStatusMessage();
    const given = third ?? second;
    if (typeof given === 'object' && given !== null) mergeFields(headers, given);
    state.statusCode = statusCode;
    sendHead(state, state.ending && state.trailers === undefined);
    return this;
  }

  flushHeaders(): void {
    if (!this.headersSent) this.writeHead(this[kState].statusCode);
  }

  writeInformation(statusCode: number, headers?: Headers | null): boolean {
    const isInterim = typeof statusCode === 'number' && statusCode >= 100 && statusCode <= 199 && statusCode !== 101;
    if (!isInterim) throw invalidStatus(statusCode);
    if (this.headersSent || this[kState].closed) return false;
    if (headers !== undefined && headers !== null) validateObject(headers, 'headers');
    this.stream.additionalHeaders({ ...headers, ':status': statusCode });
    return true;
  }

  writeContinue(): boolean {
    return !this.stream.closed && this.writeInformation(100);
  }

  writeEarlyHints(hints: Headers): boolean {
    validateObject(hints, 'hints');
    const { link, ...others } = hints;
    for (const name of Object.keys(others)) validateHeaderName(name);
    const links = linkValue(link);
    return links !== '' && this.writeInformation(103, { ...others, link: links });
  }

  write(chunk: unknown, second?: string | Done | null, third?: Done): boolean {
    const state = this[kState];
    const callback = typeof second === 'function' ? second : third;
    if (state.ending || state.closed) {
      const error = state.ending ? writeAfterEnd() : http2Error('INVALID_STREAM');
      if (typeof callback === 'function') nextTick(callback, error);
      this.destroy(error);
      return false;
    }
    if (state.destroyed) return false;
    this.flushHeaders();
    if (!state.stream.headRequest && !forbidsBody(state.statusCode)) return state.stream.write(chunk, second, third);
    if (typeof callback === 'function') nextTick(callback);
    return true;
  }

  end(first?: unknown, second?: string | Done | null, third?: Done): this {
    const state = this[kState];
    const { stream } = state;
    const callback = typeof first === 'function' ? first : typeof second === 'function' ? second : third;
    if (state.ending || state.closed) {
      if (typeof callback === 'function') nextTick(callback as Done);
      return this;
    }
    const hasData = first !== undefined && first !== null && typeof first !== 'function';
    // Through the public methods, which packages replace in order to see each response.
    if (hasData) this.write(first, typeof second === 'string' ? second : undefined);
    state.ending = true;
    this.flushHeaders();
    if (typeof callback === 'function') whenSent(this, callback as () => void);
    if (stream.headRequest && stream.destroyed) finish(this);
    else stream.end();
    return this;
  }

  destroy(error?: unknown): this {
    const state = this[kState];
    if (!state.destroyed) state.stream.destroy(error);
    state.destroyed = true;
    return this;
  }

  cork(): void {
    this.stream.cork();
  }

  uncork(): void {
    this.stream.uncork();
  }

  setTimeout(msecs: number, callback?: () => void): this {
    if (!this[kState].closed) this.stream.setTimeout(msecs, callback);
    return this;
  }

  createPushResponse(headers: Headers, callback: (error: Error | null, response?: Http2ServerResponse) => void): void {
    validateFunction(callback, 'callback');
    if (this[kState].closed) return nextTick(callback, http2Error('INVALID_STREAM'));
    this.stream.pushStream(headers, (error, stream) => {
      if (stream === undefined) callback(error);
      else callback(null, new Http2ServerResponse(stream));
    });
  }
}

/** Calls back once the body has gone, or can no longer go. */
function whenSent(response: Http2ServerResponse, callback: () => void): void {
  const { stream } = response;
  const settle = (): void => {
    stream.off('finish', settle);
    response.off('finish', settle);
    callback.call(response);
  };
  response.on('finish', settle);
  if (!stream.writableEnded) stream.on('finish', settle);
}

for (const name of ['Corked', 'HighWaterMark', 'ObjectMode', 'Finished', 'Length', 'NeedDrain'] as const) {
  Object.defineProperty(Http2ServerResponse.prototype, `writable${name}`, {
    get(this: Http2ServerResponse) {
      return this.stream[`writable${name}`];
    },
    configurable: true,
  });
}
