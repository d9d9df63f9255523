import { invalidArgType } from '../../engine/errors.ts';
import { defineLazy, lazy } from '../../engine/lazy.ts';
import {
  ReadableByteStreamController,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
} from './readable_controllers.ts';
import { ReadableStream, readableCoreOf } from './readable_stream.ts';
import { ReadableStreamBYOBReader, ReadableStreamDefaultReader } from './readers.ts';
import { ByteLengthQueuingStrategy, CountQueuingStrategy } from './strategies.ts';
import { TransformStream, TransformStreamDefaultController } from './transform_stream.ts';
import { WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter } from './writable_stream.ts';

const clones = lazy(() => import('../v8/structured_clone.ts'));
const compression = lazy(() => import('./compression_streams.ts'));
const tees = lazy(() => import('./tee.ts'));
const text = lazy(() => import('./text_streams.ts'));

function ReadableStreamTee(stream: unknown, cloneForBranch2 = false): [ReadableStream, ReadableStream] {
  const core = readableCoreOf(stream);
  if (core === undefined) throw invalidArgType('stream', 'ReadableStream', stream);
  return tees().tee(core, cloneForBranch2 ? clones().structuredClone : undefined);
}

export default defineLazy(
  {
    ReadableStream,
    ReadableStreamTee,
    ReadableStreamDefaultReader,
    ReadableStreamBYOBReader,
    ReadableStreamBYOBRequest,
    ReadableByteStreamController,
    ReadableStreamDefaultController,
    TransformStream,
    TransformStreamDefaultController,
    WritableStream,
    WritableStreamDefaultWriter,
    WritableStreamDefaultController,
    ByteLengthQueuingStrategy,
    CountQueuingStrategy,
  },
  {
    TextEncoderStream: () => text().TextEncoderStream,
    TextDecoderStream: () => text().TextDecoderStream,
    CompressionStream: () => compression().CompressionStream,
    DecompressionStream: () => compression().DecompressionStream,
  },
);
