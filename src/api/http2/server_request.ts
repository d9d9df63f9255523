// Http2ServerRequest: the incoming half of a stream, in the shape of HTTP/1's IncomingMessage.
import { invalidArgValue } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateString } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import type { ReadableOptions } from '../stream/options.ts';
import { Readable } from '../stream/readable.ts';
import type { Headers } from './fields.ts';
import { kState } from './members.ts';
import type { ServerHttp2Stream } from './server_stream.ts';
import { kRequest, streamSocket } from './socket_proxy.ts';

type Stream = ServerHttp2Stream & { [kRequest]: Http2ServerRequest };

class RequestState {
  trailers: Headers | undefined = undefined;
  rawTrailers: string[] | undefined = undefined;
  closed = false;
  aborted = false;
  wasRead = false;
  readonly stream: Stream;
  readonly headers: Headers;
  readonly rawHeaders: string[];

  constructor(stream: Stream, headers: Headers, rawHeaders: string[]) {
    this.stream = stream;
    this.headers = headers;
    this.rawHeaders = rawHeaders;
  }
}

const readableOptions = { autoDestroy: false };

function onData(this: Stream, chunk: Buffer): void {
  if (!this[kRequest].push(chunk)) this.pause();
}

/** Such a request has no 'end', which would pass part of a body off as all of it. */
function isBroken(stream: Stream): boolean {
  const { isCutShort, rstCode, aborted } = stream[kState];
  const lostData = stream[kRequest][kState].wasRead && stream.readableLength > 0;
  const wasDropped = aborted && stream.destroyed && !stream[kRequest]._readableState.ended;
  return (rstCode !== 0 || wasDropped) && (isCutShort || lostData);
}

function onEnd(this: Stream): void {
  if (!isBroken(this)) this[kRequest].push(null);
}

function onTrailers(this: Stream, trailers: Headers, _flags: number, list: string[]): void {
  const request = this[kRequest];
  Object.assign(request.trailers, trailers);
  request.rawTrailers.push(...list);
}

function onAborted(this: Stream): void {
  const request = this[kRequest];
  request[kState].aborted = true;
  request.emit('aborted');
}

function onTimeout(this: Stream): void {
  this[kRequest].emit('timeout');
}

function onClose(this: Stream): void {
  const request = this[kRequest];
  const reader = request._readableState;
  request[kState].closed = true;
  if (isBroken(this)) {
    reader.emitClose = false;
    request.destroy();
  } else {
    request.push(null);
    if (!request[kState].wasRead && reader.flowing === null) request.resume();
  }
  if (!reader.closeEmitted) request.emit('close');
}

/** As in HTTP/1, a failure shows as 'aborted' and 'close', and is not thrown. */
function ignoreError(): void {}

const resume = (stream: Stream): unknown => stream.resume();

export class Http2ServerRequest extends Readable {
  declare readonly [kState]: RequestState;

  constructor(given: ServerHttp2Stream, headers: Headers, options: ReadableOptions | undefined, rawHeaders: string[]) {
    super(options === undefined ? readableOptions : { ...readableOptions, ...options });
    const stream = given as Stream;
    this[kState] = new RequestState(stream, headers, rawHeaders);
    stream[kRequest] = this;
    stream
      .on('end', onEnd)
      .on('close', onClose)
      .on('error', ignoreError)
      .on('aborted', onAborted)
      .on('timeout', onTimeout);
    if (!stream.endAfterHeaders) stream.on('trailers', onTrailers);
  }

  get stream(): ServerHttp2Stream {
    return this[kState].stream;
  }

  get socket(): object {
    return streamSocket(this.stream);
  }

  get connection(): object {
    return this.socket;
  }

  get aborted(): boolean {
    return this[kState].aborted;
  }

  get complete(): boolean {
    const { aborted, closed, stream } = this[kState];
    return aborted || closed || this.readableEnded || stream.destroyed;
  }

  get headers(): Headers {
    return this[kState].headers;
  }

  get rawHeaders(): string[] {
    return this[kState].rawHeaders;
  }

  get trailers(): Headers {
    return (this[kState].trailers ??= {});
  }

  get rawTrailers(): string[] {
    return (this[kState].rawTrailers ??= []);
  }

  get httpVersion(): string {
    return '2.0';
  }

  get httpVersionMajor(): number {
    return 2;
  }

  get httpVersionMinor(): number {
    return 0;
  }

  get method(): unknown {
    return this[kState].headers[':method'];
  }

  set method(method: unknown) {
    validateString(method, 'method');
    if (method.trim() === '') throw invalidArgValue('method', method);
    this[kState].headers[':method'] = method;
  }

  get url(): unknown {
    return this[kState].headers[':path'];
  }

  set url(url: unknown) {
    this[kState].headers[':path'] = url;
  }

  get authority(): unknown {
    const { headers } = this[kState];
    return headers[':authority'] ?? headers.host;
  }

  get scheme(): unknown {
    return this[kState].headers[':scheme'];
  }

  override _read(): void {
    const state = this[kState];
    if (state.wasRead) return nextTick(resume, state.stream);
    state.wasRead = true;
    state.stream.on('data', onData);
  }

  setTimeout(msecs: number, callback?: () => void): this {
    if (!this[kState].closed) this.stream.setTimeout(msecs, callback);
    return this;
  }
}
