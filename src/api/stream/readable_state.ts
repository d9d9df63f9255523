// The machine behind a readable stream, which is also its `_readableState`. The logic lives here, not on the stream,
// because states all have one shape and streams have hundreds. Public fields carry the names that packages read.
// Flags on the per-chunk path are compared with `=== true`, which spares V8 the general test for truth.
import { codedError, outOfRange } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { Buffer } from '../buffer/buffer.ts';
import type { BufferEncoding } from '../buffer/encodings.ts';
import { capturing, EventEmitter } from '../events/emitter.ts';
import type { StringDecoder } from '../string_decoder/string_decoder.ts';
import { bufferOver, type Chunk, Cutter } from './chunks.ts';
import { invalidChunk } from './errors.ts';
import { fail, type Lifecycle } from './lifecycle.ts';
import { checkedEncoding, type DuplexOptions, getDefaultHighWaterMark, highWaterMarkOf } from './options.ts';
import type { Outlet } from './pipe.ts';
import { Queue } from './queue.ts';
import type { Readable } from './readable.ts';
import { keepShapeOf } from './shapes.ts';
import type { Destination } from './stream.ts';

const decoding = lazy(() => import('../string_decoder/string_decoder.ts'));
const views = lazy(() => import('./queue_view.ts'));
const plainEmit = EventEmitter.prototype.emit;
const mostCopied = 32;
const largestRead = 2 ** 30;
/** The size that read() without an argument asks for. */
const anyAmount = -1;

/** Readable's own `read`, which a subclass may replace. */
export const readFromState = function read(this: Readable, size?: number): unknown {
  return this._readableState.read(size);
};

export class ReadableState {
  objectMode = false;
  highWaterMark = 0;
  /** How much is buffered, in bytes, characters or objects. */
  length = 0;
  pipes: Destination[] = [];
  /** The destinations whose 'drain' is awaited; a Set once there has been more than one pipe. */
  awaitDrainWriters: Destination | Set<Destination> | null = null;
  /** Null until something consumes the stream or pauses it. */
  flowing: boolean | null = null;
  paused = false;
  ended = false;
  endEmitted = false;
  /** _read has been called and has not pushed yet. */
  reading = false;
  /** Inside _read, or before the first call to it: a push must be buffered rather than emitted. */
  sync = true;
  needReadable = false;
  emittedReadable = false;
  readableListening = false;
  resumeScheduled = false;
  readingMore = false;
  dataEmitted = false;
  /** False when the program has switched this side off. */
  readable: boolean | undefined = undefined;
  constructed = true;
  destroyed = false;
  errored: Error | null = null;
  errorEmitted = false;
  closed = false;
  closeEmitted = false;
  emitClose = true;
  autoDestroy = true;
  defaultEncoding = 'utf8';
  decoder: StringDecoder | null = null;
  encoding: BufferEncoding | null = null;
  readonly #queue = new Queue<unknown>();
  readonly #stream: Readable;
  #outlet: Outlet | null = null;
  /** Made for the first read that does not take exactly one chunk. */
  #cutter: Cutter | null = null;

  static {
    const state = keepShapeOf(new ReadableState(undefined, null as never, false));
    state.#outlet = state.#cutter = null;
    keepShapeOf(state.#queue).push(0);
    state.#queue.clear();
  }

  constructor(options: DuplexOptions | undefined, stream: Readable, isDuplex: boolean) {
    this.#stream = stream;
    if (!options) {
      this.highWaterMark = getDefaultHighWaterMark(false);
      return;
    }
    this.objectMode = !!(options.objectMode || (isDuplex && options.readableObjectMode));
    const own = isDuplex ? options.readableHighWaterMark : null;
    this.highWaterMark = highWaterMarkOf(options, own, 'options.readableHighWaterMark', this.objectMode);
    this.emitClose = options.emitClose !== false;
    this.autoDestroy = options.autoDestroy !== false;
    const { defaultEncoding } = options;
    if (defaultEncoding !== undefined && defaultEncoding !== null)
      this.defaultEncoding = checkedEncoding(defaultEncoding);
    if (options.encoding) this.setEncoding(options.encoding);
  }

  /** Changing it changes nothing. */
  get buffer(): unknown[] {
    this.#cutter?.trim();
    return this.#queue.size <= mostCopied ? this.#queue.toArray() : views().viewOf(this.#queue);
  }

  get pipesCount(): number {
    return this.pipes.length;
  }

  get multiAwaitDrain(): boolean {
    return this.awaitDrainWriters instanceof Set;
  }

  setEncoding(encoding: string | undefined): void {
    const held = this.decoder;
    const decoder = new (decoding().StringDecoder)(encoding as BufferEncoding);
    // Choosing the same encoding again must not drop half a character.
    if (held !== null && held.encoding === decoder.encoding) return;
    this.decoder = decoder;
    this.encoding = decoder.encoding;
    if (this.#queue.size === 0 || this.objectMode) return;
    let text = '';
    this.#cutter?.trim();
    for (const chunk of this.#queue.takeAll()) text += decoder.write(chunk as Buffer);
    if (this.ended) text += decoder.end();
    if (text !== '') this.#queue.push(text);
    this.length = text.length;
  }

  push(value: unknown, encoding: string | undefined): boolean {
    if (value === null) {
      this.#finishInput();
      return false;
    }
    if (this.objectMode !== true) return this.#pushBytes(value, encoding);
    if (this.ended === true || this.destroyed === true || this.errored !== null) return this.#refusePush();
    this.reading = false;
    this.#accept(this.decoder === null || encoding ? value : this.decoder.write(value as Buffer), 1);
    return this.#hasRoom();
  }

  #pushBytes(value: unknown, encoding: string | undefined): boolean {
    let chunk: Chunk;
    if (typeof value === 'string') {
      const from = (encoding || this.defaultEncoding) as BufferEncoding;
      chunk = from === this.encoding ? value : Buffer.from(value, from);
    } else {
      const bytes = this.#bytesOf(value);
      if (bytes === null) return false;
      chunk = bytes;
    }
    if (chunk.length > 0) {
      if (this.ended === true || this.destroyed === true || this.errored !== null) return this.#refusePush();
      if (this.decoder !== null && typeof chunk !== 'string') chunk = this.decoder.write(chunk);
    }
    this.reading = false;
    if (chunk.length > 0) this.#accept(chunk, chunk.length);
    else this.#scheduleFill();
    return this.#hasRoom();
  }

  /** Fails the stream and gives null for a value that is not bytes. Undefined counts as empty. */
  #bytesOf(value: unknown): Chunk | null {
    if (value instanceof Buffer) return value;
    if (ArrayBuffer.isView(value)) return bufferOver(value);
    if (value === undefined) return '';
    fail(this.#stream, invalidChunk(value));
    return null;
  }

  #refusePush(): false {
    if (this.ended) fail(this.#stream, codedError(Error, 'ERR_STREAM_PUSH_AFTER_EOF', 'stream.push() after EOF'));
    return false;
  }

  unshift(value: unknown, encoding: string | undefined): boolean {
    if (value === null) {
      this.#finishInput();
      return false;
    }
    let chunk: unknown = value;
    if (!this.objectMode) {
      chunk = typeof value === 'string' ? this.#inOwnEncoding(value, encoding) : this.#bytesOf(value);
      if (chunk === null) return false;
      if ((chunk as Chunk).length === 0) return this.#hasRoom();
    }
    if (this.endEmitted) {
      fail(this.#stream, codedError(Error, 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT', 'stream.unshift() after end event'));
    } else if (this.destroyed || this.errored) {
      return false;
    } else if (this.#canBypassQueue()) {
      this.#accept(chunk, 0);
    } else {
      // Chunks of one stream are all text or all bytes, so that they can be joined.
      if (!this.objectMode && this.encoding && typeof chunk !== 'string')
        chunk = (chunk as Buffer).toString(this.encoding);
      this.#cutter?.trim();
      this.#queue.unshift(chunk);
      this.#afterBuffering(this.objectMode ? 1 : (chunk as Chunk).length);
    }
    return this.#hasRoom();
  }

  #inOwnEncoding(text: string, encoding: string | undefined): Chunk {
    const from = (encoding || this.defaultEncoding) as BufferEncoding;
    if (from === this.encoding) return text;
    const bytes = Buffer.from(text, from);
    return this.encoding ? bytes.toString(this.encoding) : bytes;
  }

  #hasRoom(): boolean {
    return this.ended !== true && (this.length < this.highWaterMark || this.length === 0);
  }

  #canBypassQueue(): boolean {
    return this.sync !== true && this.flowing === true && this.length === 0 && this.#stream._events.data !== undefined;
  }

  #accept(chunk: unknown, size: number): void {
    if (this.#canBypassQueue()) {
      this.#emitData(chunk);
      this.#scheduleFill();
    } else {
      this.#queue.push(chunk);
      this.#afterBuffering(size);
    }
  }

  #afterBuffering(size: number): void {
    this.length += size;
    if (this.needReadable === true) this.scheduleReadable();
    this.#scheduleFill();
  }

  #emitData(chunk: unknown): void {
    if (this.awaitDrainWriters !== null) this.#forgetDrains();
    this.dataEmitted = true;
    const stream = this.#stream;
    const listener = stream._events.data;
    const outlet = this.#outlet;
    if (stream.emit !== plainEmit) stream.emit('data', chunk);
    else if (outlet !== null && listener === outlet.listener) outlet.send(chunk);
    else if (typeof listener === 'function' && capturing.isUsed === false) listener.call(stream, chunk);
    else if (listener !== undefined) stream.emit('data', chunk);
  }

  useOutlet(outlet: Outlet): void {
    this.#outlet = outlet;
  }

  dropOutlet(outlet: Outlet): void {
    if (this.#outlet === outlet) this.#outlet = null;
  }

  #forgetDrains(): void {
    const full = this.awaitDrainWriters;
    if (!(full instanceof Set)) this.awaitDrainWriters = null;
    // Even an empty set calls into V8's runtime to be cleared.
    else if (full.size > 0) full.clear();
  }

  #finishInput(): void {
    this.reading = false;
    if (this.ended) return;
    const rest = this.decoder?.end();
    if (rest) {
      this.#queue.push(rest);
      this.length += this.objectMode ? 1 : rest.length;
    }
    this.ended = true;
    if (this.sync) {
      this.scheduleReadable();
      return;
    }
    this.needReadable = false;
    this.emittedReadable = true;
    ReadableState.#announceReadable(this);
  }

  read(size: number | undefined): unknown {
    const wanted = size === undefined ? anyAmount : this.#amountAskedFor(size);
    if (wanted !== 0 || size !== 0) {
      this.emittedReadable = false;
    } else if (this.needReadable && (this.ended || this.length >= Math.max(this.highWaterMark, 1))) {
      if (this.length === 0) this.#scheduleEnd();
      else this.scheduleReadable();
      return null;
    }

    let amount = this.#available(wanted);
    if (this.ended === true) {
      if (amount === 0) {
        if (this.length === 0) this.#scheduleEnd();
        return null;
      }
    } else if (this.needReadable === true || this.length === 0 || this.length - amount < this.highWaterMark) {
      if (this.#pull()) amount = this.#available(wanted);
    }

    let chunk: unknown = null;
    if (amount > 0) {
      chunk = this.objectMode === true ? this.#queue.shift() : this.#take(amount);
      this.length -= amount;
      if (this.awaitDrainWriters !== null) this.#forgetDrains();
    } else if (this.length <= this.highWaterMark) {
      this.needReadable = true;
    }
    if (this.length === 0) this.#afterLastChunk(amount !== wanted);
    if (amount > 0 && this.errorEmitted !== true && this.closeEmitted !== true) this.#emitData(chunk);
    return chunk;
  }

  #take(amount: number): Chunk {
    const queue = this.#queue as Queue<Chunk>;
    if (this.#cutter === null && queue.peek().length === amount) return queue.shift();
    this.#cutter ??= new Cutter(queue);
    return this.#cutter.take(amount);
  }

  /** A reader that got exactly what it asked for has to ask again to see the end. */
  #afterLastChunk(wantedMore: boolean): void {
    if (this.ended !== true) this.needReadable = true;
    else if (wantedMore) this.#scheduleEnd();
  }

  /** Asking for more than the high-water mark raises it. */
  #amountAskedFor(size: number): number {
    const whole = Number.isInteger(size) ? size : Number.parseInt(size as unknown as string, 10);
    if (Number.isNaN(whole)) return anyAmount;
    if (whole > this.highWaterMark) {
      if (whole > largestRead) throw outOfRange('size', '<= 1GiB', whole);
      this.highWaterMark = 2 ** (32 - Math.clz32(whole - 1));
    }
    return Math.max(whole, 0);
  }

  #available(wanted: number): number {
    const { length } = this;
    if (wanted === 0 || length === 0) return 0;
    if (this.objectMode === true) return 1;
    if (wanted === anyAmount) {
      if (this.decoder !== null && this.flowing !== true) return length;
      return (this.#queue.peek() as Chunk).length - (this.#cutter?.taken ?? 0);
    }
    if (wanted <= length) return wanted;
    return this.ended ? length : 0;
  }

  /** Calls _read if it may be called. Returns whether it has already pushed. */
  #pull(): boolean {
    if (this.reading === true || this.destroyed === true || this.errored !== null || this.constructed !== true) {
      return false;
    }
    this.reading = true;
    this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.#stream._read(this.highWaterMark);
    } catch (error) {
      fail(this.#stream, error);
    }
    this.sync = false;
    return this.reading !== true;
  }

  scheduleReadable(): void {
    this.needReadable = false;
    if (this.emittedReadable === true) return;
    this.emittedReadable = true;
    nextTick(ReadableState.#announceReadable, this);
  }

  static #announceReadable(state: ReadableState): void {
    if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
      state.#stream.emit('readable');
      state.emittedReadable = false;
    }
    if (!state.flowing && !state.ended && state.length <= state.highWaterMark) state.needReadable = true;
    state.flow();
  }

  #scheduleFill(): void {
    if (this.readingMore === true || this.reading === true || this.constructed !== true) return;
    this.readingMore = true;
    nextTick(ReadableState.#fill, this);
  }

  /** Reads ahead to the high-water mark, for as long as the source answers at once. */
  static #fill(state: ReadableState): void {
    while (!state.ended && !state.reading) {
      const before = state.length;
      if (before >= state.highWaterMark && !(before === 0 && state.flowing)) break;
      state.#stream.read(0);
      if (state.length === before) break;
    }
    state.readingMore = false;
  }

  flow(): void {
    const stream = this.#stream;
    while (this.flowing === true && stream.read() !== null) {
      if (this.length > 0 && stream.read === readFromState) this.#flowOneAhead();
    }
  }

  /** read() in a loop, cut down to the steady state of a source that pushes one chunk from inside each _read. */
  #flowOneAhead(): void {
    const queue = this.#queue;
    for (let count = 1; this.flowing === true && queue.size === 1 && this.ended === false; count++) {
      if (this.highWaterMark === 0) return;
      if ((count & 1023) === 0) queue.rejuvenate();
      this.emittedReadable = false;
      this.#pull();
      // _read may itself have read.
      if (queue.size === (0 as number)) return;
      this.#cutter?.trim();
      const chunk = queue.shift();
      this.length -= this.objectMode === true ? 1 : (chunk as Chunk).length;
      if (this.length === 0) this.#afterLastChunk(true);
      if (this.errorEmitted === false && this.closeEmitted === false) this.#emitData(chunk);
    }
  }

  resume(): void {
    if (this.destroyed) return;
    if (!this.flowing) {
      // A 'readable' listener keeps control of when data is read.
      this.flowing = !this.readableListening;
      if (!this.resumeScheduled) {
        this.resumeScheduled = true;
        nextTick(ReadableState.#startFlowing, this);
      }
    }
    this.paused = false;
  }

  static #startFlowing(state: ReadableState): void {
    const stream = state.#stream;
    if (!state.reading) stream.read(0);
    state.resumeScheduled = false;
    stream.emit('resume');
    state.flow();
    if (state.flowing && !state.reading) stream.read(0);
  }

  pause(): void {
    if (this.destroyed) return;
    if (this.flowing !== false) {
      this.flowing = false;
      this.#stream.emit('pause');
    }
    this.paused = true;
  }

  afterDataListenerAdded(): void {
    if (this.#stream._events.readable !== undefined) this.readableListening = true;
    if (this.flowing !== false) this.#stream.resume();
  }

  afterReadableListenerAdded(): void {
    if (this.endEmitted || this.readableListening) return;
    this.readableListening = true;
    this.needReadable = true;
    this.flowing = false;
    this.emittedReadable = false;
    if (this.length > 0) this.scheduleReadable();
    else if (!this.reading) nextTick(readNothing, this.#stream);
  }

  /** Waits a tick, since `once('readable')` is often renewed from its own listener. */
  afterReadableListenerRemoved(): void {
    nextTick(ReadableState.#chooseMode, this);
  }

  static #chooseMode(state: ReadableState): void {
    const stream = state.#stream;
    state.readableListening = stream.listenerCount('readable') > 0;
    if (state.resumeScheduled && !state.paused) state.flowing = true;
    else if (stream.listenerCount('data') > 0) stream.resume();
    else if (!state.readableListening) state.flowing = null;
  }

  #scheduleEnd(): void {
    if (!this.endEmitted) nextTick(ReadableState.#announceEnd, this);
  }

  static #announceEnd(state: ReadableState): void {
    // The program may have put something back with unshift since this was scheduled.
    if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
    state.endEmitted = true;
    const stream = state.#stream as Readable & Partial<WritingHalf>;
    stream.emit('end');
    const writer = stream._writableState;
    if (stream.allowHalfOpen === false && stream.writable) nextTick(endWriting, stream as WritingHalf);
    else if (state.autoDestroy && (!writer || writer.isReadyForAutoDestroy())) stream.destroy();
  }

  isReadyForAutoDestroy(): boolean {
    return this.autoDestroy && (this.endEmitted || this.readable === false);
  }

  afterConstruct(): void {
    if (!this.needReadable) return;
    if (this.highWaterMark === 0) nextTick(readNothing, this.#stream);
    else this.#scheduleFill();
  }

  revive(): void {
    this.errored = null;
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }
}

interface WritingHalf extends Lifecycle {
  allowHalfOpen: boolean;
  writable: boolean;
  writableEnded: boolean;
  end(): unknown;
}

function endWriting(stream: WritingHalf): void {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
}

function readNothing(stream: Readable): void {
  stream.read(0);
}
