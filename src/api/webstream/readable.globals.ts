export {
  ReadableByteStreamController,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
} from './readable_controllers.ts';
export { ReadableStream } from './readable_stream.ts';
export { ReadableStreamBYOBReader, ReadableStreamDefaultReader } from './readers.ts';
