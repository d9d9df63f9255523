// TextDecoder: labels, the byte order mark and errors. UTF-8 needs neither the list of labels nor ICU.
import { codedError, invalidArgType, invalidThis } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import { bytesOf } from '../buffer/fast_buffer.ts';
import { defineInterface, showFields } from '../events/web_interface.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import { type Decode, utf8Decoder } from './utf8_decoder.ts';

const labels = lazy(() => import('./labels.ts'));
const legacy = lazy(() => import('./legacy_decoders.ts'));

const noBytes = new Uint8Array(0);

function validateDictionary(options: unknown): void {
  if (typeof options !== 'object' && typeof options !== 'function') throw invalidArgType('options', 'object', options);
}

export class TextDecoder {
  readonly #encoding: string;
  readonly #fatal: boolean;
  readonly #ignoreBOM: boolean;
  readonly #dropsBOM: boolean;
  readonly #decode: Decode;
  #atStart = true;

  constructor(label = 'utf-8', options: { fatal?: boolean; ignoreBOM?: boolean } | null = null) {
    const given = `${label}`;
    validateDictionary(options);
    const encoding = given === 'utf-8' || given === 'utf8' ? 'utf-8' : labels().encodingOfLabel(given);
    if (encoding === undefined) {
      throw codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${given}" encoding is not supported`);
    }
    this.#encoding = encoding;
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
    this.#dropsBOM = !this.#ignoreBOM && encoding.startsWith('utf-');
    this.#decode = encoding === 'utf-8' ? utf8Decoder(this.#fatal) : legacy().legacyDecoder(encoding, this.#fatal);
  }

  static #checked(decoder: unknown): TextDecoder {
    if (typeof decoder !== 'object' || decoder === null || !(#encoding in decoder)) throw invalidThis('TextDecoder');
    return decoder;
  }

  decode(input: ArrayBufferView | ArrayBufferLike = noBytes, options: { stream?: boolean } | null = null): string {
    TextDecoder.#checked(this);
    validateDictionary(options);
    if (!ArrayBuffer.isView(input) && !isAnyArrayBuffer(input)) {
      throw invalidArgType('input', ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'], input);
    }
    const flush = !options?.stream;
    const text = this.#decode(bytesOf(input), flush);
    const atStart = this.#atStart;
    this.#atStart = flush || (atStart && text === '');
    if (text === undefined) {
      const message = `The encoded data was not valid for encoding ${this.#encoding}`;
      throw Object.assign(new TypeError(message), { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
    }
    return atStart && this.#dropsBOM && text !== '' && text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  }

  get encoding(): string {
    return TextDecoder.#checked(this).#encoding;
  }

  get fatal(): boolean {
    return TextDecoder.#checked(this).#fatal;
  }

  get ignoreBOM(): boolean {
    return TextDecoder.#checked(this).#ignoreBOM;
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#checked(this);
    return depth < 0
      ? '[TextDecoder]'
      : showFields(this, { encoding, fatal, ignoreBOM }, depth, { ...options, depth: 1 });
  }
}
defineInterface(TextDecoder);
