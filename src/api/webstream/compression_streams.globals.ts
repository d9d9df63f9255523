export { CompressionStream, DecompressionStream } from './compression_streams.ts';
