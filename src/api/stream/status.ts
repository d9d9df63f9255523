// What kind of stream a value is and how far it has got. The value may come from any version of readable-stream, or be
// an HTTP message or a bare emitter, so every answer goes by shape, and null means that it does not say.
import type { EventEmitter } from '../events/emitter.ts';
import {
  saysDestroyed,
  saysDisturbed,
  saysErrored,
  saysReadable,
  saysWritable,
  type webClosed,
  type webFail,
} from './protocol.ts';
import type { ReadableState } from './readable_state.ts';
import type { WritableState } from './writable_state.ts';

/** Any stream in Node's style. */
export interface AnyStream extends EventEmitter {
  _readableState?: Partial<ReadableState>;
  _writableState?: Partial<WritableState>;
  req?: AnyStream;
  [member: string]: unknown;
  [member: symbol]: unknown;
}

export interface WebStream {
  [webClosed]: { promise: Promise<void> };
  [webFail](error: unknown): void;
}

export interface WebReadable extends WebStream, AsyncIterable<unknown> {
  getReader(): { read(): Promise<IteratorResult<unknown>>; cancel(reason: unknown): Promise<void> };
}

export interface WebWritable extends WebStream {
  getWriter(): {
    ready: Promise<void>;
    write(chunk: unknown): Promise<void>;
    close(): Promise<void>;
    abort(reason: unknown): Promise<void>;
  };
}

export interface WebTransform {
  readable: WebReadable;
  writable: WebWritable;
}

// Each probe names its member in place, since a shared `value[name]` would defeat V8's inline caches.
type Shape = AnyStream | null | undefined;

export function isNodeStream(value: unknown): value is AnyStream {
  const stream = value as Shape;
  if (!stream) return false;
  if (stream._readableState || stream._writableState) return true;
  return typeof stream.on === 'function' && (typeof stream.write === 'function' || typeof stream.pipe === 'function');
}

export function hasReadableSide(value: unknown): boolean {
  const stream = value as Shape;
  if (typeof stream?.pipe !== 'function' || typeof stream.on !== 'function') return false;
  // A Writable has a pipe method too.
  return !stream._writableState || (!!stream._readableState && stream._readableState?.readable !== false);
}

export function hasWritableSide(value: unknown): boolean {
  const stream = value as Shape;
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') return false;
  return !stream._readableState || stream._writableState?.writable !== false;
}

export function isWebReadable(value: unknown): value is WebReadable {
  return (
    !isNodeStream(value) &&
    typeof (value as Shape)?.pipeThrough === 'function' &&
    typeof (value as Shape)?.getReader === 'function' &&
    typeof (value as Shape)?.cancel === 'function'
  );
}

export function isWebWritable(value: unknown): value is WebWritable {
  return (
    !isNodeStream(value) &&
    typeof (value as Shape)?.getWriter === 'function' &&
    typeof (value as Shape)?.abort === 'function'
  );
}

export function isWebTransform(value: unknown): value is WebTransform {
  return (
    !isNodeStream(value) &&
    typeof (value as Shape)?.readable === 'object' &&
    typeof (value as Shape)?.writable === 'object'
  );
}

export function isWebStream(value: unknown): value is WebReadable | WebWritable | WebTransform {
  return isWebReadable(value) || isWebWritable(value) || isWebTransform(value);
}

export const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  typeof (value as Shape)?.[Symbol.asyncIterator] === 'function';

export const isIterable = (value: unknown): value is AsyncIterable<unknown> | Iterable<unknown> =>
  isAsyncIterable(value) || typeof (value as Shape)?.[Symbol.iterator] === 'function';

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  (typeof value === 'object' || typeof value === 'function') && typeof (value as Shape)?.then === 'function';

export const isClientRequest = (stream: AnyStream): boolean => !!stream.setHeader && typeof stream.abort === 'function';

export const isServerRequest = (stream: AnyStream): boolean =>
  typeof stream._consuming === 'boolean' &&
  typeof stream._dumped === 'boolean' &&
  stream.req?.upgradeOrConnect === undefined;

const isOutgoingMessage = (stream: AnyStream): boolean =>
  typeof stream._closed === 'boolean' && typeof stream.setHeader === 'function';

export function isDestroyed(stream: unknown): boolean | null {
  if (!isNodeStream(stream)) return null;
  return !!(stream.destroyed || stream[saysDestroyed] || (stream._writableState ?? stream._readableState)?.destroyed);
}

export function isWritableEnded(stream: unknown): boolean | null {
  if (!hasWritableSide(stream)) return null;
  const { writableEnded, _writableState: state } = stream as AnyStream;
  if (writableEnded === true) return true;
  return state?.errored ? false : (state?.ended ?? null);
}

/** With `orAboutTo`, a side also counts whose last event is only waiting for a tick. */
export function hasFinishedWriting(stream: AnyStream, orAboutTo = false): boolean | null {
  if (!hasWritableSide(stream)) return null;
  if (stream.writableFinished === true) return true;
  const state = stream._writableState;
  if (state?.errored) return false;
  if (typeof state?.finished !== 'boolean') return null;
  return state.finished || (orAboutTo && state.ended === true && state.length === 0);
}

export function hasFinishedReading(stream: AnyStream, orAboutTo = false): boolean | null {
  if (!hasReadableSide(stream)) return null;
  const state = stream._readableState;
  if (state?.errored) return false;
  if (typeof state?.endEmitted !== 'boolean') return null;
  return state.endEmitted || (orAboutTo && state.ended === true && state.length === 0);
}

export function isReadable(value: unknown): boolean | null {
  const stream = value as Shape;
  if (typeof stream?.[saysReadable] === 'boolean') return stream[saysReadable];
  if (typeof stream?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasFinishedReading(stream);
}

export function isWritable(value: unknown): boolean | null {
  const stream = value as Shape;
  if (typeof stream?.[saysWritable] === 'boolean') return stream[saysWritable];
  if (typeof stream?.writable !== 'boolean') return null;
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !isWritableEnded(stream);
}

export function isClosed(stream: AnyStream): boolean {
  if (typeof stream.closed === 'boolean') return stream.closed;
  if (stream._writableState?.closed || stream._readableState?.closed) return true;
  return isOutgoingMessage(stream) && stream._closed === true;
}

/** Old streams record only that they failed, with `true`. */
export function errorOf(stream: AnyStream): Error | undefined {
  const error = stream._writableState?.errored || stream._readableState?.errored;
  return error && typeof error !== 'boolean' ? error : undefined;
}

/** Whether 'close' can be relied on to follow the end of the stream. */
export function promisesClose(stream: AnyStream): boolean {
  const state = stream._writableState ?? stream._readableState;
  if (!state) return isOutgoingMessage(stream) && typeof stream._sent100 === 'boolean';
  return !!(state.autoDestroy && state.emitClose) && state.closed === false;
}

export function isDisturbed(value: unknown): boolean {
  const stream = value as Shape;
  return !!(stream?.[saysDisturbed] ?? (stream?.readableDidRead || stream?.readableAborted));
}

export function isErrored(value: unknown): boolean {
  const stream = value as Shape;
  const states = [stream?._readableState, stream?._writableState];
  return !!(stream?.[saysErrored] ?? states.some((state) => state?.errorEmitted || state?.errored));
}
