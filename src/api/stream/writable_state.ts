// The machine behind a writable stream, which is also its `_writableState`; see readable_state.ts for why.
// One write is in progress at a time. Its callback never runs inside the call to write(), and when there is no callback
// and nobody waits for 'drain', a write that completes at once costs no tick.
import { nextTick } from '../../engine/ticks.ts';
import { Buffer } from '../buffer/buffer.ts';
import type { BufferEncoding } from '../buffer/encodings.ts';
import { bufferOver, type Chunk } from './chunks.ts';
import {
  alreadyFinished,
  invalidChunk,
  multipleCallback,
  nullValue,
  streamDestroyed,
  writeAfterEnd,
} from './errors.ts';
import { fail, failLater, type Lifecycle, recordError } from './lifecycle.ts';
import {
  checkedEncoding,
  type Done,
  type DuplexOptions,
  getDefaultHighWaterMark,
  highWaterMarkOf,
  type PendingWrite,
} from './options.ts';
import { Queue } from './queue.ts';
import { keepShapeOf } from './shapes.ts';
import type { WritingMembers } from './writable.ts';

type Owner = Lifecycle & WritingMembers;

/** Consecutive writes that completed at once and share a callback; one tick reports them all. */
interface Receipt {
  callback: Done;
  count: number;
}

/** Does the work of one particular _write method, without its set-up for each call. */
export interface WriteShortcut {
  readonly replaces: unknown;
  write(chunk: unknown, encoding: string): void;
}

export function noCallback(): void {}

export class WritableState {
  objectMode = false;
  highWaterMark = 0;
  /** How much is queued or being written, in bytes, characters or objects. */
  length = 0;
  corked = 0;
  writing = false;
  /** Inside _write, _writev or _final. */
  sync = true;
  /** The callback and size of the write in progress. */
  writecb: Done | null = null;
  writelen = 0;
  /** Callbacks that must run before 'finish'. */
  pendingcb = 0;
  bufferProcessing = false;
  needDrain = false;
  ending = false;
  ended = false;
  finalCalled = false;
  prefinished = false;
  finished = false;
  decodeStrings = true;
  defaultEncoding = 'utf8';
  /** False when the program has switched this side off. */
  writable: boolean | undefined = undefined;
  constructed = true;
  destroyed = false;
  errored: Error | null = null;
  errorEmitted = false;
  closed = false;
  closeEmitted = false;
  emitClose = true;
  autoDestroy = true;
  /** The callback that _write and _writev get. */
  readonly onwrite: Done = (error) => this.#completeWrite(error);
  #queue: Queue<PendingWrite> | null = null;
  #shortcut: WriteShortcut | null = null;
  #receipt: Receipt | null = null;
  #endCallbacks: Done[] | null = null;
  readonly #stream: Owner;

  static {
    const state = keepShapeOf(new WritableState(undefined, null as never, false));
    state.#queue = state.#shortcut = state.#receipt = state.#endCallbacks = null;
  }

  constructor(options: DuplexOptions | undefined, stream: Owner, isDuplex: boolean) {
    this.#stream = stream;
    if (!options) {
      this.highWaterMark = getDefaultHighWaterMark(false);
      return;
    }
    this.objectMode = !!(options.objectMode || (isDuplex && options.writableObjectMode));
    const own = isDuplex ? options.writableHighWaterMark : null;
    this.highWaterMark = highWaterMarkOf(options, own, 'options.writableHighWaterMark', this.objectMode);
    this.decodeStrings = options.decodeStrings !== false;
    this.emitClose = options.emitClose !== false;
    this.autoDestroy = options.autoDestroy !== false;
    const { defaultEncoding } = options;
    if (defaultEncoding !== undefined && defaultEncoding !== null)
      this.defaultEncoding = checkedEncoding(defaultEncoding);
  }

  getBuffer(): PendingWrite[] {
    return this.#queue?.toArray() ?? [];
  }

  /** A copy. */
  get buffered(): PendingWrite[] {
    return this.getBuffer();
  }

  get bufferedRequestCount(): number {
    return this.#queue === null ? 0 : this.#queue.size;
  }

  /** Returns whether there is room for more, or the error for which the chunk was refused. */
  write(value: unknown, encoding: string | undefined, callback: Done): boolean | Error {
    if (value === null) throw nullValue();
    if (this.objectMode === true) return this.#submit(value, encoding as string, 1, callback);
    const from = !encoding ? this.defaultEncoding : encoding === 'buffer' ? encoding : checkedEncoding(encoding);
    if (typeof value === 'string' && this.decodeStrings !== true)
      return this.#submit(value, from, value.length, callback);
    let bytes: Buffer;
    if (typeof value === 'string') bytes = Buffer.from(value, from as BufferEncoding);
    else if (value instanceof Buffer) bytes = value;
    else if (ArrayBuffer.isView(value)) bytes = bufferOver(value);
    else throw invalidChunk(value);
    return this.#submit(bytes, 'buffer', bytes.length, callback);
  }

  #submit(chunk: unknown, encoding: string, size: number, callback: Done): boolean | Error {
    if (this.ending === true || this.destroyed === true) return this.#refuseWrite(callback);
    this.pendingcb++;
    this.length += size;
    if (this.writing === true || this.corked > 0 || this.errored !== null || this.constructed !== true) {
      this.#enqueue({ chunk, encoding, callback });
    } else {
      this.#expectCompletion(size, callback);
      this.#dispatch(chunk, encoding);
    }
    if (this.length < this.highWaterMark || this.length === 0) return this.errored === null && this.destroyed === false;
    this.needDrain = true;
    return false;
  }

  #dispatch(chunk: unknown, encoding: string): void {
    const shortcut = this.#shortcut;
    if (shortcut !== null && this.#stream._write === shortcut.replaces) shortcut.write(chunk, encoding);
    else this.#stream._write(chunk, encoding, this.onwrite);
    this.sync = false;
  }

  useShortcut(shortcut: WriteShortcut): void {
    this.#shortcut = shortcut;
  }

  #enqueue(write: PendingWrite): void {
    this.#queue ??= new Queue();
    this.#queue.push(write);
  }

  #refuseWrite(callback: Done): Error {
    const error = this.ending ? writeAfterEnd() : streamDestroyed('write');
    nextTick(callback, error);
    failLater(this.#stream, error);
    return error;
  }

  #expectCompletion(size: number, callback: Done): void {
    this.writelen = size;
    this.writecb = callback;
    this.writing = true;
    this.sync = true;
  }

  #completeWrite(error: Error | null | undefined): void {
    const callback = this.writecb;
    this.writing = false;
    this.writecb = null;
    this.length -= this.writelen;
    this.writelen = 0;
    const isSuccess = error === undefined || error === null;
    const isUnobserved = callback === noCallback && this.needDrain === false && this.bufferedRequestCount === 0;
    if (isSuccess && isUnobserved && this.sync === true && this.ending === false && this.destroyed === false) {
      this.pendingcb--;
    } else if (callback === null) {
      fail(this.#stream, multipleCallback());
    } else {
      this.#followWrite(callback, error);
    }
  }

  #followWrite(callback: Done, error: Error | null | undefined): void {
    const isImmediate = this.sync;
    if (error) {
      recordError(this.#stream, error);
      if (isImmediate) nextTick(WritableState.#reportFailure, this, callback, error);
      else WritableState.#reportFailure(this, callback, error);
      return;
    }
    this.#writeQueued();
    if (isImmediate) this.#reportLater(callback);
    else this.#reportWrites(callback, 1);
  }

  #reportLater(callback: Done): void {
    const receipt = this.#receipt;
    const isAwaited = this.destroyed || (this.needDrain && this.length === 0);
    if (callback !== noCallback && receipt?.callback === callback) {
      receipt.count++;
    } else if (callback !== noCallback || (isAwaited && receipt === null)) {
      this.#receipt = { callback, count: 1 };
      nextTick(WritableState.#redeem, this, this.#receipt);
    } else {
      this.pendingcb--;
      if (this.ending) this.#finishIfDone();
    }
  }

  static #redeem(state: WritableState, receipt: Receipt): void {
    state.#receipt = null;
    state.#reportWrites(receipt.callback, receipt.count);
  }

  #reportWrites(callback: Done, count: number): void {
    if (this.needDrain && this.length === 0 && !this.ending && !this.destroyed) {
      this.needDrain = false;
      this.#stream.emit('drain');
    }
    if (callback === noCallback) {
      this.pendingcb -= count;
    } else {
      for (let left = count; left > 0; left--) {
        this.pendingcb--;
        callback(null);
      }
    }
    if (this.destroyed) WritableState.#abandonQueued(this);
    if (this.ending) this.#finishIfDone();
  }

  static #reportFailure(state: WritableState, callback: Done, error: Error): void {
    state.pendingcb--;
    callback(error);
    WritableState.#abandonQueued(state);
    fail(state.#stream, error);
  }

  #sizeOf(chunk: unknown): number {
    return this.objectMode ? 1 : (chunk as Chunk).length;
  }

  #writeQueued(): void {
    const queue = this.#queue;
    if (queue === null || queue.size === 0) return;
    if (this.corked > 0 || this.bufferProcessing || this.destroyed || !this.constructed) return;
    const stream = this.#stream;
    this.bufferProcessing = true;
    if (queue.size > 1 && stream._writev) {
      this.#writeBatch(queue.takeAll());
    } else {
      do {
        const { chunk, encoding, callback } = queue.shift();
        this.#expectCompletion(this.#sizeOf(chunk), callback);
        this.#dispatch(chunk, encoding);
      } while (queue.size > 0 && !this.writing && !this.destroyed);
    }
    this.bufferProcessing = false;
  }

  #writeBatch(writes: PendingWrite[] & { allBuffers?: boolean }): void {
    // The callbacks are noted first, since _writev may change the array.
    let callbacks: Done[] | null = null;
    let allBuffers = true;
    for (let i = 0; i < writes.length; i++) {
      const { encoding, callback } = writes[i] as PendingWrite;
      if (encoding !== 'buffer') allBuffers = false;
      if (callback === noCallback) continue;
      callbacks ??= [];
      callbacks.push(callback);
    }
    writes.allBuffers = allBuffers;
    this.pendingcb -= writes.length - 1;
    this.#expectCompletion(this.length, callbacks === null ? noCallback : callAll.bind(undefined, callbacks));
    this.#stream._writev?.(writes, this.onwrite);
    this.sync = false;
  }

  uncork(): void {
    if (this.corked === 0) return;
    this.corked--;
    if (!this.writing) this.#writeQueued();
  }

  end(chunk: unknown, encoding: string | undefined, callback: Done | undefined): void {
    const outcome = chunk === null || chunk === undefined ? true : this.write(chunk, encoding, noCallback);
    let error = typeof outcome === 'boolean' ? null : outcome;
    if (this.corked > 0) {
      this.corked = 1;
      this.#stream.uncork();
    }
    const wasDestroyed = this.destroyed;
    if (error === null && !this.ending && !this.errored) {
      this.ending = true;
      this.#finishIfDone();
      this.ended = true;
    }
    if (callback === undefined) return;
    if (this.finished) error ??= alreadyFinished('end');
    else if (wasDestroyed) error ??= streamDestroyed('end');
    error ??= this.errored;
    if (error) {
      nextTick(callback, error);
    } else {
      this.#endCallbacks ??= [];
      this.#endCallbacks.push(callback);
    }
  }

  #isDrainedForGood(): boolean {
    if (!this.ending || this.finished || this.writing || this.length > 0 || this.bufferedRequestCount > 0) return false;
    return this.constructed && !this.destroyed && !this.errored && !this.errorEmitted && !this.closeEmitted;
  }

  #finishIfDone(): void {
    if (!this.#isDrainedForGood()) return;
    if (!this.prefinished && !this.finalCalled) {
      this.finalCalled = true;
      if (typeof this.#stream._final === 'function') this.#runFinal();
      else this.#announcePrefinish();
    }
    if (this.pendingcb > 0) return;
    this.pendingcb++;
    nextTick(WritableState.#finishUnlessDisturbed, this);
  }

  #announcePrefinish(): void {
    this.prefinished = true;
    this.#stream.emit('prefinish');
  }

  #runFinal(): void {
    const stream = this.#stream;
    let isDone = false;
    const done = (error: unknown): void => {
      if (isDone) {
        fail(stream, error ?? multipleCallback());
        return;
      }
      isDone = true;
      this.pendingcb--;
      if (error) {
        this.#settleEnd(error as Error);
        (this.sync ? failLater : fail)(stream, error);
      } else if (this.#isDrainedForGood()) {
        this.#announcePrefinish();
        this.pendingcb++;
        nextTick(WritableState.#announceFinish, this);
      }
    };
    this.sync = true;
    this.pendingcb++;
    try {
      stream._final?.(done);
    } catch (error) {
      done(error);
    }
    this.sync = false;
  }

  static #finishUnlessDisturbed(state: WritableState): void {
    if (state.#isDrainedForGood()) WritableState.#announceFinish(state);
    else state.pendingcb--;
  }

  static #announceFinish(state: WritableState): void {
    const stream = state.#stream;
    state.pendingcb--;
    state.finished = true;
    state.#settleEnd(state.errored);
    stream.emit('finish');
    if (state.autoDestroy && (stream._readableState?.isReadyForAutoDestroy() ?? true)) stream.destroy();
  }

  #settleEnd(error: Error | null): void {
    const callbacks = this.#endCallbacks;
    this.#endCallbacks = null;
    if (callbacks !== null) callAll(callbacks, error);
  }

  beforeDestroy(): void {
    if (this.destroyed || (this.bufferedRequestCount === 0 && this.#endCallbacks === null)) return;
    nextTick(WritableState.#abandonQueued, this);
  }

  /** Tells everyone who still waits that the stream has failed. The write in progress reports first. */
  static #abandonQueued(state: WritableState): void {
    if (state.writing) return;
    for (const { chunk, callback } of state.#queue?.takeAll() ?? []) {
      state.length -= state.#sizeOf(chunk);
      if (callback !== noCallback) callback(state.errored ?? streamDestroyed('write'));
    }
    if (state.#endCallbacks !== null) state.#settleEnd(state.errored ?? streamDestroyed('end'));
  }

  isReadyForAutoDestroy(): boolean {
    return this.autoDestroy && (this.finished || this.writable === false);
  }

  afterConstruct(): void {
    if (!this.writing) this.#writeQueued();
    this.#finishIfDone();
  }

  revive(): void {
    this.errored = null;
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }
}

function callAll(callbacks: Done[], error: Error | null | undefined): void {
  for (const callback of callbacks) callback(error);
}
