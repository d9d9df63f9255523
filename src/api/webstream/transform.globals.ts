export { TransformStream, TransformStreamDefaultController } from './transform_stream.ts';
