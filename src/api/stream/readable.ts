// Readable: the public face of ReadableState. Whatever a plain producer and consumer do not need loads on first use.
import { methodNotImplemented } from '../../engine/errors.ts';
import { defineLazy, lazy } from '../../engine/lazy.ts';
import type { BufferEncoding } from '../buffer/encodings.ts';
import { captureRejectionSymbol, EventEmitter, type EventName, type Listener } from '../events/emitter.ts';
import { receiverOf, withMembersOf } from '../events/legacy_constructor.ts';
import { begin, destroy, dispose, revive } from './lifecycle.ts';
import type { Done, ReadableOptions, StreamOptions } from './options.ts';
import { ReadableState, readFromState } from './readable_state.ts';
import {
  type Destination,
  emitterDefaults,
  initEmitter,
  type PipeOptions,
  ReadableListeners,
  Stream,
} from './stream.ts';

export type { Done, ReadableOptions };

const piping = lazy(() => import('./pipe.ts'));
const iteration = lazy(() => import('./readable_iterator.ts'));
const fromIterable = lazy(() => import('./readable_from.ts'));
const wrapping = lazy(() => import('./readable_wrap.ts'));
const composing = lazy(() => import('./compose.ts'));
const operators = lazy(() => import('./operators.ts'));
const web = lazy(() => import('../webstream/node_adapters.ts'));

const emitter = EventEmitter.prototype;

class ReadableClass extends Stream {
  declare _readableState: ReadableState;
  static ReadableState = ReadableState;

  /** Only the signature: the plain function below is what runs. */
  constructor(options?: ReadableOptions) {
    super(options);
  }

  static from(iterable: unknown, options?: ReadableOptions): Readable {
    return fromIterable().readableFrom(Readable, iterable, options);
  }

  static fromWeb(webStream: unknown, options?: unknown): Readable {
    return web().readableFromWeb(webStream as never, options as never);
  }

  static toWeb(stream: unknown, options?: unknown): unknown {
    return web().readableToWeb(stream as never, options as never);
  }

  static wrap(source: EventEmitter, options?: ReadableOptions): Readable {
    return wrapping().readableAround(source, options);
  }

  _construct?(done: Done): void;

  _read(_size: number): void {
    throw methodNotImplemented('_read()');
  }

  _destroy(error: Error | null, done: Done): void {
    done(error);
  }

  _undestroy(): void {
    revive(this);
  }

  destroy(error?: unknown, callback?: Done): this {
    destroy(this, error, callback);
    return this;
  }

  push(chunk: unknown, encoding?: string): boolean {
    return this._readableState.push(chunk, encoding);
  }

  unshift(chunk: unknown, encoding?: string): boolean {
    return this._readableState.unshift(chunk, encoding);
  }

  /** Replaced below by the function itself. */
  read(size?: number): unknown {
    return readFromState.call(this, size);
  }

  setEncoding(encoding?: string): this {
    this._readableState.setEncoding(encoding);
    return this;
  }

  isPaused(): boolean {
    return this._readableState.paused || this._readableState.flowing === false;
  }

  resume(): this {
    this._readableState.resume();
    return this;
  }

  pause(): this {
    this._readableState.pause();
    return this;
  }

  override pipe<T extends Destination>(destination: T, options?: PipeOptions): T {
    piping().pipe(this, destination, options);
    return destination;
  }

  unpipe(destination?: Destination): this {
    piping().unpipe(this, destination);
    return this;
  }

  override on(type: EventName, listener: Listener): this {
    emitter.on.call(this, type, listener);
    if (type === 'data') this._readableState.afterDataListenerAdded();
    else if (type === 'readable') this._readableState.afterReadableListenerAdded();
    return this;
  }

  override removeListener(type: EventName, listener: Listener): this {
    emitter.removeListener.call(this, type, listener);
    if (type === 'readable') this._readableState.afterReadableListenerRemoved();
    return this;
  }

  override removeAllListeners(...only: [type?: EventName]): this {
    emitter.removeAllListeners.apply(this, only);
    if (only[0] === 'readable' || only[0] === undefined) this._readableState.afterReadableListenerRemoved();
    return this;
  }

  wrap(source: EventEmitter): this {
    wrapping().feedFrom(source, this);
    return this;
  }

  compose(stream: unknown, options?: Pick<StreamOptions, 'signal'>): Readable {
    return composing().composeAfter(this, stream, options);
  }

  iterator(options?: { destroyOnReturn?: boolean }): AsyncIterableIterator<unknown> {
    return iteration().iterate(this, options);
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<unknown> {
    return iteration().iterate(this, undefined);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await dispose(this, this.readableEnded);
  }

  [captureRejectionSymbol](error: unknown): void {
    this.destroy(error);
  }

  // The accessors allow for a missing state: packages read them on prototypes and on half-built streams.

  get readable(): boolean {
    const state = this._readableState;
    return !!state && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted;
  }

  set readable(value: boolean) {
    if (this._readableState) this._readableState.readable = !!value;
  }

  get readableDidRead(): boolean {
    return this._readableState?.dataEmitted;
  }

  get readableAborted(): boolean {
    const state = this._readableState;
    return !!(state && state.readable !== false && (state.destroyed || state.errored) && !state.endEmitted);
  }

  get readableHighWaterMark(): number {
    return this._readableState?.highWaterMark;
  }

  get readableBuffer(): unknown[] {
    // A true array, where the state's may be a view.
    return this._readableState && [...this._readableState.buffer];
  }

  get readableFlowing(): boolean | null {
    return this._readableState?.flowing;
  }

  set readableFlowing(value: boolean | null) {
    if (this._readableState) this._readableState.flowing = value === null || value === undefined ? null : !!value;
  }

  get readableLength(): number {
    return this._readableState?.length;
  }

  get readableObjectMode(): boolean {
    return this._readableState?.objectMode ?? false;
  }

  get readableEncoding(): BufferEncoding | null {
    return this._readableState?.encoding ?? null;
  }

  get readableEnded(): boolean {
    return this._readableState?.endEmitted ?? false;
  }

  get errored(): Error | null {
    return this._readableState?.errored ?? null;
  }

  get closed(): boolean {
    return this._readableState?.closed ?? false;
  }

  get destroyed(): boolean {
    return this._readableState?.destroyed ?? false;
  }

  set destroyed(value: boolean) {
    if (this._readableState) this._readableState.destroyed = !!value;
  }
}

const construct = function Readable(this: Readable, options?: ReadableOptions): Readable {
  if (new.target === undefined && !(this instanceof Readable)) return Reflect.construct(Readable, [options]);
  const stream = receiverOf(this, new.target);
  initEmitter(stream, options, new ReadableListeners());
  stream._readableState = new ReadableState(options, stream, '_writableState' in stream);
  if (typeof options?.read === 'function') stream._read = options.read;
  begin(stream, options);
  return stream;
};

const { prototype } = ReadableClass;
Object.assign(prototype, { read: readFromState, addListener: prototype.on, off: prototype.removeListener });
Object.defineProperties(prototype, emitterDefaults);

const operatorNames = 'drop filter flatMap map take every forEach reduce toArray some find'.split(' ');

export type Readable = ReadableClass;
export const Readable: typeof ReadableClass = withMembersOf(ReadableClass, construct, 'Readable');

const operatorMakers = operatorNames.map((name) => [name, () => Reflect.get(operators().operators, name)]);
defineLazy(prototype, Object.fromEntries(operatorMakers), { enumerable: false });
