// The machine behind an Http2Stream. A stream ends in up to three steps: it is `closed` when either side resets
// it or both have finished, `released` when the engine has let go of it, and destroyed once its data has been read.
import {
  type AsyncContext,
  currentContext,
  releaseTicket,
  setContext,
  type Ticket,
} from '../../engine/async_context.ts';
import { AbortError } from '../../engine/errors.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { encodingId, UTF8 } from '../buffer/encodings.ts';
import type { IdleTimer } from '../net/idle_timer.ts';
import type { Done, PendingWrite } from '../stream/duplex.ts';
import { setImmediate } from '../timers/immediates.ts';
import { nowMs } from '../timers/timers_binding.js';
import { constants } from './constants.ts';
import { streamError } from './errors.ts';
import type { OutgoingFields } from './fields.ts';
import * as native from './link_binding.js';
import { clientChannels, StreamMetrics, serverChannels } from './metrics.ts';
import type { SessionState } from './session_state.ts';
import type { Http2Stream } from './stream.ts';

const { NGHTTP2_NO_ERROR, NGHTTP2_CANCEL, NGHTTP2_INTERNAL_ERROR } = constants;
// Below this, copying costs less than taking a reference to the buffer.
const largestCopy = 2048;

export class StreamState {
  /** Zero while a request waits for its session to connect. */
  id = 0;
  closed = false;
  released = false;
  rstCode = 0;
  aborted = false;
  isHead = false;
  /** On a client, the response has come. On a server, it has been sent. */
  responded = false;
  endAfterHeaders = false;
  peerEnded = false;
  /** It closed before the peer had ended its body. */
  isCutShort = false;
  /** The engine needs no word of the body's end: it has had it, or there is no body, or a file supplies it. */
  sealed = false;
  sendsFile = false;
  waitsForTrailers = false;
  trailersWanted = false;
  sentFields: OutgoingFields | undefined = undefined;
  sentTrailers: OutgoingFields | undefined = undefined;
  timer: IdleTimer | undefined = undefined;
  /** A request's events come in the context in which it was made. */
  ticket: Ticket = undefined;
  readonly metrics = StreamMetrics.start();
  declare readonly stream: Http2Stream;
  declare readonly session: SessionState;
  #reading = false;
  #onWritten: Done | undefined = undefined;
  #writeContext: AsyncContext = undefined;
  #queued = 0;
  #activeMs = 0;
  #whenReady: (() => void)[] | undefined = undefined;

  constructor(stream: Http2Stream, session: SessionState) {
    this.stream = stream;
    this.session = session;
  }

  get channels(): typeof serverChannels {
    return this.session.isServer ? serverChannels : clientChannels;
  }

  /** Whether the engine has this stream. */
  get isLive(): boolean {
    return this.id !== 0 && this.released === false;
  }

  begin(id: number): void {
    this.id = id;
    this.session.add(this);
    if (this.#reading) native.setReading(this.session.link, id, true);
  }

  /** Does what waited for an id. It is also called when the stream will never get one. */
  runDeferred(): void {
    const actions = this.#whenReady;
    this.#whenReady = undefined;
    if (actions !== undefined) for (const action of actions) action();
  }

  /** Returns whether the action has to wait. */
  defer(action: () => void): boolean {
    if (this.id !== 0 || this.released) return false;
    (this.#whenReady ??= []).push(action);
    return true;
  }

  // Timeouts.

  touch(): void {
    if (this.timer === undefined) return;
    this.#activeMs = nowMs();
    this.timer.wake();
  }

  /** A long write that is making progress counts as activity. */
  idleMs(): number {
    const queued = this.isLive ? native.queuedBytes(this.session.link, this.id) : 0;
    if (queued < this.#queued) this.#activeMs = nowMs();
    this.#queued = queued;
    return nowMs() - this.#activeMs;
  }

  // Reading.

  setReading(reading: boolean): void {
    if (this.#reading === reading) return;
    this.#reading = reading;
    if (this.isLive && !this.peerEnded) native.setReading(this.session.link, this.id, reading);
  }

  receiveData(chunk: Buffer): void {
    this.metrics?.noteRead(chunk.length);
    if (!this.stream.push(chunk) && this.#reading) this.setReading(false);
  }

  receiveEnd(): void {
    if (this.peerEnded) return;
    this.peerEnded = true;
    this.stream.push(null);
  }

  #isIgnored(): boolean {
    const { flowing, dataEmitted } = this.stream._readableState;
    return this.session.isServer && flowing === null && !dataEmitted;
  }

  // Writing.

  #queue(chunk: string | Uint8Array, encoding: string): void {
    const { link } = this.session;
    if (typeof chunk === 'string') this.#queued = native.writeText(link, this.id, chunk, encodingId(encoding) ?? UTF8);
    else if (chunk.length <= largestCopy) this.#queued = native.writeCopy(link, this.id, chunk);
    else this.#queued = native.writeHeld(link, this.id, chunk);
  }

  #awaitWrite(done: Done): void {
    this.sealIfEnded();
    if (this.#queued === 0) return done();
    this.touch();
    this.metrics?.noteWritten(this.#queued);
    this.#onWritten = done;
    this.#writeContext = currentContext();
  }

  /** What is written to a stream that the peer has closed is dropped, since the peer has no use for it. */
  write(chunk: string | Uint8Array, encoding: string, done: Done): void {
    if (this.released) return done();
    this.#queue(chunk, encoding);
    this.#awaitWrite(done);
  }

  writeAll(writes: readonly PendingWrite[], done: Done): void {
    if (this.released) return done();
    for (const { chunk, encoding } of writes) this.#queue(chunk as string, encoding);
    this.#awaitWrite(done);
  }

  finishWrite(): void {
    const done = this.#onWritten;
    if (done === undefined) return;
    this.#onWritten = undefined;
    this.#queued = 0;
    const outer = currentContext();
    setContext(this.#writeContext);
    done();
    setContext(outer);
  }

  /** Tells the engine that the body ends with what it has queued. */
  seal(): void {
    if (this.sealed || !this.isLive || (this.session.isServer && !this.responded)) return;
    this.sealed = true;
    native.endBody(this.session.link, this.id, this.waitsForTrailers);
  }

  /** Not waiting for _final lets the end share a frame with the last of the data. */
  sealIfEnded(): void {
    const writer = this.stream._writableState;
    if (writer.ending && writer.bufferedRequestCount === 0 && !writer.destroyed) this.seal();
  }

  /** It may change after the body has ended, until the last frame has gone. */
  setWaitsForTrailers(waits: boolean): void {
    this.waitsForTrailers = waits;
    if (this.sealed && this.isLive && !this.closed && !this.sendsFile)
      native.endBody(this.session.link, this.id, waits);
  }

  /** The whole response is on its way. If nothing reads the request, the peer is told to stop sending it. */
  noteResponseEnd(): void {
    if (this.peerEnded || !this.#isIgnored()) return;
    setImmediate(() => {
      if (!this.closed && !this.peerEnded && this.responded && this.#isIgnored()) this.close(NGHTTP2_NO_ERROR);
    });
  }

  // Ending.

  #markClosed(code: number): void {
    if (this.closed) return;
    const { stream } = this;
    this.closed = true;
    this.rstCode = code;
    this.timer?.stop();
    this.timer = undefined;
    if (!stream._writableState.ending) {
      // A body that is cut short must not look whole to the peer.
      this.sealed = true;
      this.aborted = true;
      stream.emit('aborted');
      stream.end();
    }
    if (this.channels.close.hasSubscribers) this.channels.close.publish({ stream });
  }

  #reset(): void {
    if (this.isLive) native.reset(this.session.link, this.id, this.rstCode);
  }

  close(code: number): void {
    const { ending, finished } = this.stream._writableState;
    this.#markClosed(code);
    const reset = (): void => this.#reset();
    if (code === NGHTTP2_NO_ERROR && ending && !finished) this.stream.once('finish', reset);
    else if (!this.defer(reset)) reset();
  }

  #release(): void {
    if (this.released) return;
    this.released = true;
    this.isCutShort = !this.peerEnded;
    this.session.release(this);
  }

  /** The engine has closed the stream. What was received can still be read, unless it failed. */
  receiveClose(code: number): void {
    const { stream } = this;
    this.#release();
    this.#markClosed(code);
    this.finishWrite();
    const reader = stream._readableState;
    const writer = stream._writableState;
    if (code !== NGHTTP2_NO_ERROR || writer.errored !== null || (reader.endEmitted && writer.finished)) {
      stream.destroy();
      return;
    }
    reader.autoDestroy = writer.autoDestroy = true;
    // A request that was cut short would never emit 'close' if it were left paused.
    if (this.session.isServer && !this.peerEnded) setImmediate(() => stream.destroy());
    const isIgnored = this.#isIgnored();
    this.receiveEnd();
    if (isIgnored) stream.resume();
    else stream.read(0);
  }

  /** Returns the error that the stream is to emit. */
  destroy(reason: Error | null): Error | null {
    const { session, stream } = this;
    const ownCode = reason instanceof AbortError ? NGHTTP2_CANCEL : NGHTTP2_INTERNAL_ERROR;
    const code = reason ? session.failureCode || ownCode : this.closed ? this.rstCode : session.failureCode;
    this.#markClosed(code);
    if (!session.destroyed) this.#reset();
    this.#release();
    this.receiveEnd();
    this.runDeferred();
    this.finishWrite();
    this.metrics?.finish(this.id);
    session.remove(this);
    releaseTicket(this.ticket);
    const error = reason ?? (code === NGHTTP2_NO_ERROR || code === NGHTTP2_CANCEL ? null : streamError(code));
    if (error && this.channels.error.hasSubscribers) this.channels.error.publish({ stream, error });
    return error;
  }
}
