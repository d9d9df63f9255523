// ECDH: key agreement on a curve, with the scalar and the point set one at a time.
import { codedError } from '../../engine/errors.ts';
import { validateString } from '../../engine/validate.ts';
import { warnDeprecated } from '../../engine/warnings.ts';
import { type Buffer, FastBuffer } from '../buffer/buffer.ts';
import { bigIntToBytes, bytesToBigInt, present, toBinary } from './bytes.ts';
import { callable } from './classes.ts';
import { tidyNames } from './digests.ts';
import { plainError } from './errors.ts';
import {
  canonicalCurve,
  curveNames,
  ecComputeSecret,
  ecConvertPoint,
  ecGenerateScalar,
  ecPublicPoint,
} from './groups_binding.js';
import type { Binary, SecretHandle } from './handles.ts';
import { pointForms } from './raw_key.ts';
import { sameBytes, secretExport, secretImport } from './secret_binding.js';

function formOf(format: unknown): number {
  const name = format || 'uncompressed';
  if (typeof name === 'string' && Object.hasOwn(pointForms, name)) return pointForms[name as keyof typeof pointForms];
  throw codedError(TypeError, 'ERR_CRYPTO_ECDH_INVALID_FORMAT', `Invalid ECDH format: ${format}`);
}

function missingKey(half: string): Error {
  return plainError(Error, 'ERR_CRYPTO_OPERATION_FAILED', `Failed to get ECDH ${half} key`);
}

class EcdhClass {
  readonly #curve: string;
  #scalar: SecretHandle | undefined;
  #point: ArrayBuffer | undefined;
  #isPair = false;

  constructor(curve: unknown) {
    validateString(curve, 'curve');
    this.#curve = canonicalCurve(curve);
  }

  static convertKey(
    key: unknown,
    curve: unknown,
    inputEncoding?: unknown,
    outputEncoding?: unknown,
    format?: unknown,
  ): Buffer | string {
    validateString(curve, 'curve');
    const point = toBinary(key, 'key', inputEncoding);
    const form = formOf(format);
    return present(point.byteLength === 0 ? new FastBuffer() : ecConvertPoint(curve, point, form), outputEncoding);
  }

  #adopt(scalar: Binary): void {
    this.#point = ecPublicPoint(this.#curve, scalar);
    this.#scalar = secretImport(scalar);
    this.#isPair = true;
  }

  computeSecret(key: unknown, inputEncoding?: unknown, outputEncoding?: unknown): Buffer | string {
    const peer = toBinary(key, 'key', inputEncoding);
    if (this.#scalar === undefined || !this.#isPair) {
      throw plainError(RangeError, 'ERR_CRYPTO_INVALID_KEYPAIR', 'Invalid key pair');
    }
    return present(ecComputeSecret(this.#curve, this.#scalar, peer), outputEncoding);
  }

  setPrivateKey(key: unknown, encoding?: unknown): this {
    this.#adopt(toBinary(key, 'key', encoding));
    return this;
  }

  setPublicKey(key: unknown, encoding?: unknown): this {
    warnDeprecated('DEP0031', 'ecdh.setPublicKey() is deprecated.');
    this.#point = ecConvertPoint(this.#curve, toBinary(key, 'key', encoding), pointForms.uncompressed);
    this.#isPair = this.#scalar !== undefined && sameBytes(this.#point, ecPublicPoint(this.#curve, this.#scalar));
    return this;
  }

  getPrivateKey(encoding?: unknown): Buffer | string {
    if (this.#scalar === undefined) throw missingKey('private');
    return present(bigIntToBytes(bytesToBigInt(secretExport(this.#scalar))), encoding);
  }

  generateKeys(encoding?: unknown, format?: unknown): Buffer | string {
    const scalar = new Uint8Array(ecGenerateScalar(this.#curve));
    this.#adopt(scalar);
    scalar.fill(0);
    return this.getPublicKey(encoding, format);
  }

  getPublicKey(encoding?: unknown, format?: unknown): Buffer | string {
    const form = formOf(format);
    if (this.#point === undefined) throw missingKey('public');
    const point =
      form === pointForms.uncompressed ? this.#point.slice(0) : ecConvertPoint(this.#curve, this.#point, form);
    return present(point, encoding);
  }
}

export const ECDH = callable(EcdhClass, 'ECDH');

export function createECDH(curve: unknown): EcdhClass {
  return new EcdhClass(curve);
}

export function getCurves(): string[] {
  return tidyNames(curveNames());
}
