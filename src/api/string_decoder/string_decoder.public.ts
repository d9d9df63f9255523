import { StringDecoder } from './string_decoder.ts';

export default { StringDecoder };
