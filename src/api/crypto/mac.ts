// createMac: any of OpenSSL's message authentication codes, as a stream.
import { invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { validateObject, validateString } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { binaryTypes, isBinary, present, toChunk } from './bytes.ts';
import { DeferredTransform, reportTo, type StreamDone } from './classes.ts';
import { type MacHandle, macCreate, macFinish, macNames, macUpdate } from './digest_binding.js';
import { lowerCaseNames } from './digests.ts';
import { plainError } from './errors.ts';
import { isKeyObject, secretOf } from './key_object.ts';

const requiredOptions = new Map(Object.entries({ hmac: 'digest', cmac: 'cipher', gmac: 'cipher' }));

class Mac extends DeferredTransform {
  #handle: MacHandle | undefined;

  constructor(algorithm: unknown, key: unknown, options: unknown = {}) {
    super(options);
    validateString(algorithm, 'algorithm');
    validateObject(options, 'options');
    if (!isBinary(key) && !isKeyObject(key)) throw invalidArgType('key', [...binaryTypes, 'KeyObject'], key);
    const needed = requiredOptions.get(algorithm.toLowerCase());
    if (needed !== undefined && (options as Record<string, unknown>)[needed] === undefined) {
      throw invalidArgValue(`options.${needed}`, undefined, `is required for ${algorithm}`);
    }
    this.#handle = macCreate(algorithm, secretOf(key), options);
  }

  #open(): MacHandle {
    if (this.#handle === undefined) throw plainError(Error, 'ERR_CRYPTO_MAC_FINALIZED', 'MAC already finalized');
    return this.#handle;
  }

  _transform(chunk: unknown, encoding: string, done: StreamDone): void {
    reportTo(done, () => this.update(chunk, encoding));
  }

  _flush(done: StreamDone): void {
    reportTo(done, () => this.push(this.final()));
  }

  update(data: unknown, encoding?: unknown): this {
    macUpdate(this.#open(), toChunk(data, encoding));
    return this;
  }

  final(encoding?: unknown): Buffer | string {
    const handle = this.#open();
    this.#handle = undefined;
    return present(macFinish(handle), encoding);
  }
}

export function createMac(algorithm: unknown, key: unknown, options?: unknown): Mac {
  return new Mac(algorithm, key, options);
}

export function getMacs(): string[] {
  return lowerCaseNames(macNames());
}
