// Hash, Hmac and the one-shot hash().
import { invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateObject, validateString, validateUint32 } from '../../engine/validate.ts';
import { warnDeprecated } from '../../engine/warnings.ts';
import { type Buffer, FastBuffer } from '../buffer/buffer.ts';
import { encodingId, HEX } from '../buffer/encodings.ts';
import { copyOf, isData, present, toBuffer, toChunk, toData, viewOrTextTypes } from './bytes.ts';
import { callable, DeferredTransform, type StreamDone } from './classes.ts';
import {
  type DigestHandle,
  digestCopy,
  digestFinish,
  digestFinishAsText,
  digestSetKey,
  digestUpdate,
  rejectOutputLength,
} from './digest_binding.js';
import { type DigestAlgorithm, findDigest, requireDigest } from './digests.ts';
import { alreadyFinalized } from './errors.ts';

const keyObjects = lazy(() => import('./key_object.ts'));

interface HashOptions {
  outputLength?: unknown;
  outputEncoding?: unknown;
  encoding?: unknown;
}

/** `encoding` is an encodingId, or undefined for a Buffer. */
function finish(algorithm: DigestAlgorithm, handle: DigestHandle, size: number, encoding?: number): Buffer | string {
  const digest =
    encoding === undefined ? toBuffer(digestFinish(handle, size)) : digestFinishAsText(handle, size, encoding);
  algorithm.giveBack(handle);
  return digest;
}

/** An unknown name gives a Buffer. */
function outputEncodingId(encoding: unknown): number | undefined {
  return encoding ? encodingId(typeof encoding === 'string' ? encoding : `${encoding}`) : undefined;
}

function outputSize(algorithm: DigestAlgorithm, requested: unknown, name: string): number {
  if (requested !== undefined) {
    validateUint32(requested, name);
    return requested;
  }
  if (algorithm.isExtendable) {
    warnDeprecated('DEP0198', 'Creating SHAKE128/256 digests without an explicit options.outputLength is deprecated.');
  }
  return algorithm.size;
}

class HashClass extends DeferredTransform {
  readonly #algorithm: DigestAlgorithm;
  readonly #size: number;
  #handle: DigestHandle | undefined;
  /** A stream's output, which digest() may still be asked for once. */
  #flushed: Buffer | undefined;

  constructor(algorithm: unknown, options?: HashOptions | null) {
    super(options);
    const original =
      typeof algorithm === 'object' && algorithm !== null && #handle in algorithm ? algorithm : undefined;
    if (original === undefined) validateString(algorithm, 'algorithm');
    const found = original === undefined ? findDigest(algorithm as string) : original.#algorithm;
    if (found === undefined) throw new Error('Digest method not supported');
    this.#algorithm = found;
    this.#size = outputSize(found, options?.outputLength, 'options.outputLength');
    if (this.#size !== found.size && !found.isExtendable) rejectOutputLength();
    this.#handle = original === undefined ? found.take() : digestCopy(original.#open());
  }

  #open(): DigestHandle {
    if (this.#handle === undefined) throw alreadyFinalized();
    return this.#handle;
  }

  #finish(encoding?: number): Buffer | string {
    const handle = this.#open();
    this.#handle = undefined;
    return finish(this.#algorithm, handle, this.#size, encoding);
  }

  copy(options?: HashOptions): HashClass {
    return new HashClass(this, options);
  }

  _transform(chunk: unknown, encoding: string, done: StreamDone): void {
    if (this.#handle !== undefined) digestUpdate(this.#handle, toChunk(chunk, encoding));
    done();
  }

  _flush(done: StreamDone): void {
    if (this.#handle !== undefined) {
      this.#flushed = this.#finish() as Buffer;
      this.push(copyOf(this.#flushed));
    }
    done();
  }

  update(data: unknown, encoding?: unknown): this {
    const chunk = toChunk(data, encoding);
    digestUpdate(this.#open(), chunk);
    return this;
  }

  digest(encoding?: unknown): Buffer | string {
    const id = outputEncodingId(encoding);
    const flushed = this.#flushed;
    if (flushed === undefined) return this.#finish(id);
    this.#flushed = undefined;
    return present(flushed, id === undefined ? undefined : encoding);
  }
}

class HmacClass extends DeferredTransform {
  readonly #algorithm: DigestAlgorithm;
  #handle: DigestHandle | undefined;

  constructor(hmac: unknown, key: unknown, options?: HashOptions | null) {
    super(options);
    validateString(hmac, 'hmac');
    const secret = isData(key) ? toData(key, 'key', options?.encoding) : keyObjects().secretOf(key);
    this.#algorithm = requireDigest(hmac);
    this.#handle = this.#algorithm.take();
    digestSetKey(this.#handle, secret);
  }

  update(data: unknown, encoding?: unknown): this {
    const chunk = toChunk(data, encoding);
    if (this.#handle === undefined) throw alreadyFinalized();
    digestUpdate(this.#handle, chunk);
    return this;
  }

  /** A second digest is empty. */
  digest(encoding?: unknown): Buffer | string {
    const id = outputEncodingId(encoding);
    const handle = this.#handle;
    if (handle === undefined) return id === undefined ? new FastBuffer() : '';
    this.#handle = undefined;
    return finish(this.#algorithm, handle, this.#algorithm.size, id);
  }

  _flush(done: StreamDone): void {
    this.push(this.digest());
    done();
  }

  _transform(chunk: unknown, encoding: string, done: StreamDone): void {
    if (this.#handle !== undefined) digestUpdate(this.#handle, toChunk(chunk, encoding));
    done();
  }
}

export const Hash = callable(HashClass, 'Hash', () =>
  warnDeprecated('DEP0179', 'crypto.Hash constructor is deprecated.'),
);
export const Hmac = callable(HmacClass, 'Hmac', () =>
  warnDeprecated('DEP0181', 'crypto.Hmac constructor is deprecated.'),
);

export function createHash(algorithm: unknown, options?: HashOptions): HashClass {
  return new HashClass(algorithm, options);
}

export function createHmac(hmac: unknown, key: unknown, options?: HashOptions): HmacClass {
  return new HmacClass(hmac, key, options);
}

export function hash(name: unknown, input: unknown, options?: unknown): Buffer | string {
  validateString(name, 'algorithm');
  if (typeof input !== 'string' && !ArrayBuffer.isView(input)) throw invalidArgType('input', viewOrTextTypes, input);
  let outputEncoding = options;
  let outputLength: unknown;
  if (options !== undefined && typeof options !== 'string') {
    validateObject(options, 'options');
    ({ outputEncoding, outputLength } = options as HashOptions);
  }
  outputEncoding ??= 'hex';
  validateString(outputEncoding, 'outputEncoding');
  const encoding = outputEncoding === 'hex' ? HEX : outputEncodingId(outputEncoding);
  if (encoding === undefined && outputEncoding.toLowerCase() !== 'buffer') {
    throw invalidArgValue('outputEncoding', outputEncoding);
  }

  const algorithm = findDigest(name);
  if (algorithm === undefined) throw new Error(`Digest method ${name} is not supported`);
  const size = outputSize(algorithm, outputLength, 'outputLength');
  if (size !== algorithm.size && !algorithm.isExtendable) {
    throw new Error(`Output length ${size} is invalid for ${name}, which does not support XOF`);
  }
  const handle = algorithm.take();
  digestUpdate(handle, input);
  return finish(algorithm, handle, size, encoding);
}
