// Sign, Verify and their one-shot forms.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { validateBuffer, validateFunction, validateString } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { isData, present, toBuffer, toChunk, toData } from './bytes.ts';
import { callable, DeferredWritable, reportTo, type StreamDone } from './classes.ts';
import { constants } from './constants.ts';
import { findDigest, requireDigest } from './digests.ts';
import { invalidDigest, plainError } from './errors.ts';
import { nowOrLater, unchanged } from './forms.ts';
import { Hashing } from './hashing.ts';
import { sign as runSign, verify as runVerify, type SignatureOptions } from './key_binding.js';
import { privateKeyOf, publicKeyOf } from './key_input.ts';

export const MAX_CONTEXT_SIZE = 255;

function integerOption(value: unknown, name: string): number | undefined {
  if (value === undefined || (typeof value === 'number' && value >> 0 === value)) return value;
  throw invalidArgValue(`options.${name}`, value);
}

/** The options ride on the key. */
function optionsOf(key: unknown, digest: string | undefined, isPrehashed: boolean): SignatureOptions {
  const options = (isData(key) ? {} : (key ?? {})) as Record<string, unknown>;
  const padding = integerOption(options.padding, 'padding');
  const usualSaltLength = padding === constants.RSA_PKCS1_PSS_PADDING ? constants.RSA_PSS_SALTLEN_MAX_SIGN : undefined;
  const saltLength = integerOption(options.saltLength, 'saltLength') ?? usualSaltLength;
  const { dsaEncoding = 'der', context } = options;
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363') throw invalidArgValue('options.dsaEncoding', dsaEncoding);
  if (context !== undefined) {
    validateBuffer(context, 'options.context');
    if (context.byteLength > MAX_CONTEXT_SIZE) {
      throw plainError(RangeError, 'ERR_OUT_OF_RANGE', `context string must be at most ${MAX_CONTEXT_SIZE} bytes`);
    }
  }
  return { digest, padding, saltLength, context, isP1363: dsaEncoding !== 'der', isPrehashed };
}

function requireKey(key: unknown): void {
  if (!key) throw codedError(Error, 'ERR_CRYPTO_SIGN_KEY_REQUIRED', 'No key provided to sign');
}

let hashingOf: (stream: HashingStream) => Hashing;

class HashingStream extends DeferredWritable {
  readonly #hashing: Hashing;

  static {
    hashingOf = (stream) => {
      if (!stream.#hashing.isOpen) throw plainError(Error, 'ERR_CRYPTO_INVALID_STATE', 'Not initialised');
      return stream.#hashing;
    };
  }

  constructor(algorithm: unknown, options?: unknown) {
    super(options);
    validateString(algorithm, 'algorithm');
    const found = findDigest(algorithm);
    if (found === undefined) throw invalidDigest('Invalid digest');
    this.#hashing = new Hashing(found, found.size);
  }

  _write(chunk: unknown, encoding: string, done: StreamDone): void {
    reportTo(done, () => this.update(chunk, encoding));
  }

  update(data: unknown, encoding?: unknown): this {
    const chunk = toChunk(data, encoding);
    hashingOf(this).add(chunk);
    return this;
  }
}

class SignClass extends HashingStream {
  sign(key: unknown, encoding?: unknown): Buffer | string {
    requireKey(key);
    const options = optionsOf(key, hashingOf(this).algorithm.id, true);
    return present(runSign.sync(privateKeyOf(key), hashingOf(this).finish(), options), encoding);
  }
}

class VerifyClass extends HashingStream {
  verify(key: unknown, signature: unknown, encoding?: unknown): boolean {
    const options = optionsOf(key, hashingOf(this).algorithm.id, true);
    const bytes = toData(signature, 'signature', encoding);
    return runVerify.sync(publicKeyOf(key), hashingOf(this).finish(), bytes, options);
  }
}

export const Sign = callable(SignClass, 'Sign');
export const Verify = callable(VerifyClass, 'Verify');

export function createSign(algorithm: unknown, options?: unknown): SignClass {
  return new SignClass(algorithm, options);
}

export function createVerify(algorithm: unknown, options?: unknown): VerifyClass {
  return new VerifyClass(algorithm, options);
}

/** Without one, the key's kind decides. */
function digestArgument(algorithm: unknown, callback: unknown): string | undefined {
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (algorithm === undefined || algorithm === null) return undefined;
  validateString(algorithm, 'algorithm');
  return requireDigest(algorithm).id;
}

export function sign(algorithm: unknown, data: unknown, key: unknown, callback?: unknown): Buffer | undefined {
  const digest = digestArgument(algorithm, callback);
  const message = toData(data, 'data');
  requireKey(key);
  const options = optionsOf(key, digest, false);
  return nowOrLater(runSign, [privateKeyOf(key), message, options], toBuffer, callback);
}

export function verify(
  algorithm: unknown,
  data: unknown,
  key: unknown,
  signature: unknown,
  callback?: unknown,
): boolean | undefined {
  const digest = digestArgument(algorithm, callback);
  const inputs = [toData(data, 'data'), toData(signature, 'signature')] as const;
  const options = optionsOf(key, digest, false);
  return nowOrLater(runVerify, [publicKeyOf(key), ...inputs, options], unchanged, callback);
}
