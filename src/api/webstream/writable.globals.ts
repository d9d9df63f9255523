export { WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter } from './writable_stream.ts';
