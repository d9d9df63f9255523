import { defineLazy, lazy } from '../../engine/lazy.ts';
import { promisifyCustom } from '../../engine/symbols.ts';
import { addAbortSignal } from './add_abort_signal.ts';
import { bufferOver } from './chunks.ts';
import { compose } from './compose.ts';
import { destroyStream } from './destroy_any.ts';
import { Duplex } from './duplex.ts';
import { duplexPair } from './duplex_pair.ts';
import { finished } from './finished.ts';
import { getDefaultHighWaterMark, setDefaultHighWaterMark } from './options.ts';
import { pipeline } from './pipeline.ts';
import { Readable } from './readable.ts';
import { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } from './status.ts';
import { Stream } from './stream.ts';
import { PassThrough, Transform } from './transform.ts';
import { Writable } from './writable.ts';

const promises = lazy(() => import('./stream.promises.public.ts'));

Object.defineProperty(pipeline, promisifyCustom, { get: () => promises().default.pipeline, enumerable: true });
Object.defineProperty(finished, promisifyCustom, { get: () => promises().default.finished, enumerable: true });

const members = {
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  duplexPair,
  pipeline,
  addAbortSignal,
  finished,
  destroy: destroyStream,
  compose,
  setDefaultHighWaterMark,
  getDefaultHighWaterMark,
  Stream,
  // Undocumented, but readable-stream calls them.
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (value: unknown): boolean => value instanceof Uint8Array,
  _uint8ArrayToBuffer: bufferOver,
};

export default defineLazy(Object.assign(Stream, members), { promises: () => promises().default });
