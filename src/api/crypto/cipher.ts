// Cipheriv and Decipheriv.
import { codedError, invalidArgValue, unknownEncoding } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateString } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { type CanonicalEncoding, normalizeEncoding } from '../buffer/encodings.ts';
import type { StringDecoder } from '../string_decoder/string_decoder.ts';
import { toBinary, toBuffer, toChunk, toData } from './bytes.ts';
import {
  type CipherHandle,
  cipherAddAssociatedData,
  cipherCreate,
  cipherFinish,
  cipherSetPadding,
  cipherSetTag,
  cipherTag,
  cipherUpdate,
} from './cipher_binding.js';
import { requireCipher } from './cipher_methods.ts';
import { callable, DeferredTransform, reportTo, type StreamDone } from './classes.ts';
import { secretOf } from './key_object.ts';

const decoders = lazy(() => import('../string_decoder/string_decoder.ts'));

type Options = { authTagLength?: unknown; plaintextLength?: unknown; encoding?: unknown } | null | undefined;

function lengthOption(options: Options, name: 'authTagLength' | 'plaintextLength'): number | undefined {
  const value = options?.[name] ?? undefined;
  if (value === undefined || (typeof value === 'number' && value >>> 0 === value)) return value;
  throw invalidArgValue(`options.${name}`, value);
}

function wrongState(operation: string): Error {
  return codedError(Error, 'ERR_CRYPTO_INVALID_STATE', `Invalid state for operation ${operation}`);
}

let handleOf: (cipher: CipherStream) => CipherHandle;

class CipherStream extends DeferredTransform {
  readonly #handle: CipherHandle;
  /** A character, or a group of base64, may span two calls. */
  #decoder: StringDecoder | undefined;
  #encoding: CanonicalEncoding | undefined;

  static {
    handleOf = (cipher) => cipher.#handle;
  }

  constructor(encrypts: boolean, cipher: unknown, key: unknown, iv: unknown, options: Options) {
    super(options);
    validateString(cipher, 'cipher');
    const encoding = options?.encoding;
    if (encoding !== undefined && encoding !== null) validateString(encoding, 'options.encoding');
    const secret = secretOf(key, encoding);
    const vector = iv === null ? '' : toData(iv, 'iv');
    const tagLength = lengthOption(options, 'authTagLength');
    this.#handle = cipherCreate(requireCipher(cipher), encrypts, secret, vector, tagLength);
  }

  #decoderFor(name: unknown): StringDecoder | undefined {
    if (!name || name === 'buffer') return undefined;
    const encoding = normalizeEncoding(name);
    if (encoding === undefined) throw unknownEncoding(name);
    this.#encoding ??= encoding;
    if (this.#encoding !== encoding) {
      throw invalidArgValue('outputEncoding', name, `cannot be changed from '${this.#encoding}'`);
    }
    this.#decoder ??= new (decoders().StringDecoder)(encoding);
    return this.#decoder;
  }

  _transform(chunk: unknown, encoding: string, done: StreamDone): void {
    reportTo(done, () => this.push(toBuffer(cipherUpdate(this.#handle, toChunk(chunk, encoding)))));
  }

  _flush(done: StreamDone): void {
    reportTo(done, () => this.push(toBuffer(cipherFinish(this.#handle))));
  }

  update(data: unknown, inputEncoding?: unknown, outputEncoding?: unknown): Buffer | string {
    const chunk = toChunk(data, inputEncoding);
    const decoder = this.#decoderFor(outputEncoding);
    const output = toBuffer(cipherUpdate(this.#handle, chunk));
    return decoder === undefined ? output : decoder.write(output);
  }

  final(outputEncoding?: unknown): Buffer | string {
    const decoder = this.#decoderFor(outputEncoding);
    const output = toBuffer(cipherFinish(this.#handle));
    return decoder === undefined ? output : decoder.end(output);
  }

  setAutoPadding(pads?: unknown): this {
    if (!cipherSetPadding(this.#handle, Boolean(pads))) throw wrongState('setAutoPadding');
    return this;
  }

  setAAD(data: unknown, options?: Options): this {
    const bytes = toBinary(data, 'aadbuf', options?.encoding);
    if (!cipherAddAssociatedData(this.#handle, bytes, lengthOption(options, 'plaintextLength'))) {
      throw wrongState('setAAD');
    }
    return this;
  }
}

class CipherivClass extends CipherStream {
  constructor(cipher: unknown, key: unknown, iv: unknown, options: Options) {
    super(true, cipher, key, iv, options);
  }

  getAuthTag(): Buffer {
    const tag = cipherTag(handleOf(this));
    if (tag === undefined) throw wrongState('getAuthTag');
    return toBuffer(tag);
  }
}

class DecipherivClass extends CipherStream {
  constructor(cipher: unknown, key: unknown, iv: unknown, options: Options) {
    super(false, cipher, key, iv, options);
  }

  setAuthTag(tag: unknown, encoding?: unknown): this {
    if (!cipherSetTag(handleOf(this), toBinary(tag, 'buffer', encoding))) throw wrongState('setAuthTag');
    return this;
  }
}

export const Cipheriv = callable(CipherivClass, 'Cipheriv');
export const Decipheriv = callable(DecipherivClass, 'Decipheriv');

export function createCipheriv(cipher: unknown, key: unknown, iv: unknown, options: Options): CipherivClass {
  return new CipherivClass(cipher, key, iv, options);
}

export function createDecipheriv(cipher: unknown, key: unknown, iv: unknown, options: Options): DecipherivClass {
  return new DecipherivClass(cipher, key, iv, options);
}
