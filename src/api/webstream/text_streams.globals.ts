export { TextDecoderStream, TextEncoderStream } from './text_streams.ts';
