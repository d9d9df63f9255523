export { TextDecoder } from './text_decoder.ts';
export { TextEncoder } from './text_encoder.ts';
