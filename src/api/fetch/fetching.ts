// One call of fetch(), from its arguments through any redirects to the last byte of the response.
import { elapsedMs } from '../../engine/engine_binding.js';
import { lazy } from '../../engine/lazy.ts';
import { queueMicrotask } from '../../engine/microtasks.ts';
import type { Blob } from '../buffer/blob.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { encodedSize } from '../buffer/buffer_binding.js';
import { UTF8 } from '../buffer/encodings.ts';
import { isByteArray } from '../buffer/fast_buffer.ts';
import { Body, wholeOf } from './body.ts';
import { Exchange } from './exchange.ts';
import type { HeaderList } from './header_list.ts';
import { discard, IncomingBody, type Sink } from './incoming_body.ts';
import { stateFromArguments } from './request.ts';
import { writeFields } from './request_fields.ts';
import type { RequestState } from './request_state.ts';
import { forbidsBody, isRedirect, Response, ResponseState } from './response.ts';
import { Timing } from './timing.ts';
import { isHttp } from './urls.ts';

const routing = lazy(() => import('./routing.ts'));
const localSchemes = lazy(() => import('./local_schemes.ts'));
const redirects = lazy(() => import('./redirect.ts'));
const decoding = lazy(() => import('./decoding.ts'));
const integrity = lazy(() => import('./integrity.ts'));
const abortListeners = lazy(() => import('../events/abort_listener.ts'));

/** A larger Blob is sent as a stream, so that it is not held twice. */
const largestJoinedBlob = 1024 * 1024;
const ignore = (): void => {};

/** The request to one URL. */
class Hop extends Exchange {
  readonly #call: Fetching;
  sink: Sink | undefined = undefined;

  constructor(call: Fetching, { url, method, body }: RequestState) {
    super(url, method);
    this.#call = call;
    if (body === null) return;
    const { content } = body;
    const isLargeBlob = typeof content === 'object' && !isByteArray(content) && content.size > largestJoinedBlob;
    const whole = isLargeBlob ? undefined : wholeOf(content);
    if (whole !== undefined) {
      this.body = whole;
      this.length = typeof whole === 'string' ? encodedSize(whole, UTF8) : whole.length;
    } else {
      // A Blob gives a new stream for each hop.
      this.body = (content === undefined ? body : new Body(content)).takeCore();
      this.length = (content as Blob | undefined)?.size;
    }
  }

  onResponse(status: number, statusText: string, headers: HeaderList): void {
    try {
      this.#call.onResponse(this, new ResponseState(status, statusText, headers, null));
    } catch (error) {
      this.#call.fail(error);
    }
  }

  override onSending(): void {
    const { timing } = this.#call;
    if (timing !== undefined) timing.requestMs = elapsedMs();
  }

  override roomFor(length: number, toCome: number): Buffer | undefined {
    return this.sink?.roomFor?.(length, toCome);
  }

  override onData(chunk: Uint8Array): boolean {
    const { timing } = this.#call;
    if (this.sink === undefined) return true;
    if (timing !== undefined) timing.encodedSize += chunk.length;
    return this.sink.push(chunk);
  }

  override onEnd(): void {
    if (this.sink === undefined) return;
    this.#call.stopWatchingSignal();
    this.sink.end();
  }

  onError(cause: unknown): void {
    if (this.#call.hop !== this) return;
    if (this.sink === undefined) this.#call.fail(cause);
    else this.#call.stop(new TypeError('terminated', { cause }));
  }

  override abort(): void {
    if (this.sink !== undefined) this.#call.stopWatchingSignal();
    super.abort();
  }
}

class Fetching {
  readonly #request: RequestState;
  /** Dropped once they have been used: they lead to the response, which the program may abandon. */
  #resolve: (response: Response) => void;
  #reject: (error: unknown) => void;
  #redirectCount = 0;
  #leftOrigin = false;
  #isStopped = false;
  #abortWatch: Disposable | undefined = undefined;
  hop: Hop | undefined = undefined;
  readonly timing: Timing | undefined;

  constructor(request: RequestState, resolve: (response: Response) => void, reject: (error: unknown) => void) {
    this.#request = request;
    this.#resolve = resolve;
    this.#reject = reject;
    this.timing = Timing.start(request.url);
  }

  start(): void {
    const { signal } = this.#request;
    if (signal?.aborted) return this.stop(signal.reason);
    this.#abortWatch = signal && abortListeners().addAbortListener(signal, () => this.stop(signal.reason));
    this.#send();
  }

  #send(): void {
    const request = this.#request;
    try {
      if (!isHttp(request.url)) {
        this.stopWatchingSignal();
        return this.#deliver(localSchemes().localResponse(request));
      }
      this.hop = new Hop(this, request);
      writeFields(this.hop, request);
      routing().send(this.hop, request.dispatcher);
    } catch (error) {
      this.fail(error);
    }
  }

  onResponse(hop: Hop, response: ResponseState): void {
    const { status, headers } = response;
    const { redirect, method, signal, body } = this.#request;
    if (isRedirect(status) && redirect !== 'manual') {
      if (redirect === 'error') throw new Error('unexpected redirect');
      if (headers.has('location')) return this.#follow(hop, response);
    }
    const { timing } = this;
    if (timing !== undefined) timing.responseMs = elapsedMs();
    if (hop.isUploaded && isByteArray(hop.body) && body?.isShared === false) discard(hop.body);
    if (method === 'HEAD' || forbidsBody(status)) {
      this.stopWatchingSignal();
      this.#leave(hop, ignore);
      timing?.finish(status, 0);
    } else {
      const incoming = new IncomingBody(signal);
      incoming.upstream = hop;
      incoming.onArrived = timing?.finish.bind(timing, status);
      const codings = headers.contentCodings;
      hop.sink = codings === undefined ? incoming : decoding().decodeInto(incoming, codings);
      response.body = Body.arriving(incoming);
    }
    this.#deliver(response);
  }

  /** Waits for the input in hand to be parsed: if that ends the body, the connection is kept. */
  #leave(hop: Hop, next: () => void): void {
    this.hop = undefined;
    queueMicrotask(() => {
      hop.abort();
      if (!this.#isStopped) next();
    });
  }

  #follow(hop: Hop, { status, headers }: ResponseState): void {
    redirects().redirect(this.#request, status, headers, this.#redirectCount++);
    if (this.timing !== undefined) this.timing.redirectedMs = elapsedMs();
    this.#leftOrigin ||= this.#request.url.origin !== hop.url.origin;
    this.#leave(hop, () => this.#send());
  }

  #deliver(response: ResponseState): void {
    const request = this.#request;
    response.type = this.#leftOrigin && request.mode === 'cors' ? 'cors' : 'basic';
    response.url = request.url;
    response.redirected = this.#redirectCount > 0;
    response.headers.immutable = true;
    if (request.integrity === '') this.#settle(response);
    else this.#verify(response);
  }

  #settle(response: ResponseState): void {
    this.#resolve(new Response(response));
    this.#resolve = this.#reject = ignore;
  }

  #verify(response: ResponseState): void {
    if (response.body === null) throw new Error('integrity mismatch');
    const onWhole = (bytes: string | Uint8Array): void => {
      if (!integrity().matchesIntegrity(bytes, this.#request.integrity))
        return this.fail(new Error('integrity mismatch'));
      response.body = new Body(bytes);
      this.#settle(response);
    };
    response.body.read({ onWhole, onError: (error) => this.fail(error) });
  }

  stopWatchingSignal(): void {
    this.#abortWatch?.[Symbol.dispose]();
    this.#abortWatch = undefined;
  }

  fail(cause: unknown): void {
    this.stop(new TypeError('fetch failed', { cause }));
  }

  /** The error goes to the promise, or to the body if the promise has settled. */
  stop(error: unknown): void {
    if (this.#isStopped) return;
    this.#isStopped = true;
    this.stopWatchingSignal();
    this.#reject(error);
    const { hop } = this;
    const { body } = this.#request;
    const upload = hop?.body ?? (body !== null && body.content === undefined && !body.isUnusable && body.takeCore());
    if (typeof upload === 'object' && !isByteArray(upload)) upload.cancel(error).catch(ignore);
    hop?.watcher?.onAbandoned(error);
    hop?.sink?.fail(error);
    hop?.abort();
  }
}

export function startFetch(input: unknown, init: unknown): Promise<Response> {
  return new Promise((resolve, reject) => new Fetching(stateFromArguments(input, init), resolve, reject).start());
}
