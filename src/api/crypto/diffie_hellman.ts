// DiffieHellman and DiffieHellmanGroup: key agreement over a prime, with the numbers set one at a time.
import { invalidArgType } from '../../engine/errors.ts';
import { validateInt32, validateString } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { isEncoding } from '../buffer/encodings.ts';
import { bigIntToBytes, bytesToBigInt, copyOf, dataTypes, isData, present, toBinary } from './bytes.ts';
import { callable } from './classes.ts';
import { plainError } from './errors.ts';
import { dhCheck, dhComputeSecret, dhGenerateKeys, dhGeneratePrime, dhGroupPrime } from './groups_binding.js';
import type { Binary, SecretHandle } from './handles.ts';
import { secretExport, secretImport } from './secret_binding.js';

const numberTypes = ['number', ...dataTypes];

/** A copy, without leading zeros. */
const trimmed = (number: Binary): Buffer => bigIntToBytes(bytesToBigInt(number));

function missingKey(half: string): Error {
  return plainError(Error, 'ERR_CRYPTO_INVALID_STATE', `No ${half} key - did you forget to generate one?`);
}

let keysOf: (exchange: Exchange) => { privateKey?: SecretHandle; publicKey?: Binary };

class Exchange {
  declare readonly verifyError: number;
  readonly #prime: Binary;
  readonly #generator: Binary;
  readonly #keys: ReturnType<typeof keysOf> = {};

  static {
    keysOf = (exchange) => exchange.#keys;
  }

  constructor(prime: Binary, generator: Binary, verifyError: number) {
    this.#prime = prime;
    this.#generator = generator;
    Object.defineProperty(this, 'verifyError', { value: verifyError, enumerable: true });
  }

  /** Keeps a private key that is already there. */
  generateKeys(encoding?: unknown): Buffer | string {
    const [privateKey, publicKey] = dhGenerateKeys(this.#prime, this.#generator, this.#keys.privateKey);
    Object.assign(this.#keys, { privateKey: secretImport(privateKey), publicKey });
    new Uint8Array(privateKey).fill(0);
    return present(copyOf(publicKey), encoding);
  }

  computeSecret(key: unknown, inputEncoding?: unknown, outputEncoding?: unknown): Buffer | string {
    const peer = toBinary(key, 'key', inputEncoding);
    return present(dhComputeSecret(this.#prime, this.#generator, this.#keys.privateKey, peer), outputEncoding);
  }

  getPrime(encoding?: unknown): Buffer | string {
    return present(trimmed(this.#prime), encoding);
  }

  getGenerator(encoding?: unknown): Buffer | string {
    return present(trimmed(this.#generator), encoding);
  }

  getPublicKey(encoding?: unknown): Buffer | string {
    if (this.#keys.publicKey === undefined) throw missingKey('public');
    return present(copyOf(this.#keys.publicKey), encoding);
  }

  getPrivateKey(encoding?: unknown): Buffer | string {
    if (this.#keys.privateKey === undefined) throw missingKey('private');
    return present(trimmed(secretExport(this.#keys.privateKey)), encoding);
  }
}

function generatorBytes(generator: unknown, encoding: unknown): Buffer {
  if (isData(generator)) return copyOf(toBinary(generator, 'generator', encoding));
  if (typeof generator !== 'number') throw invalidArgType('generator', numberTypes, generator);
  validateInt32(generator, 'generator');
  return bigIntToBytes(BigInt(Math.max(generator, 0)));
}

class DiffieHellmanClass extends Exchange {
  constructor(sizeOrKey: unknown, second?: unknown, third?: unknown, fourth?: unknown) {
    if (typeof sizeOrKey === 'number') validateInt32(sizeOrKey, 'sizeOrKey');
    else if (!isData(sizeOrKey)) throw invalidArgType('sizeOrKey', numberTypes, sizeOrKey);
    const hasEncoding = !second || second === 'buffer' || isEncoding(second);
    const [encoding, given, generatorEncoding] = hasEncoding ? [second, third, fourth] : [undefined, second, third];
    const generator = generatorBytes(given || 2, generatorEncoding);
    if (typeof sizeOrKey === 'number') {
      super(dhGeneratePrime(sizeOrKey, Number(bytesToBigInt(generator))), generator, 0);
    } else {
      const prime = copyOf(toBinary(sizeOrKey, 'key', encoding || undefined));
      super(prime, generator, dhCheck(prime, generator));
    }
  }

  setPublicKey(key: unknown, encoding?: unknown): this {
    keysOf(this).publicKey = copyOf(toBinary(key, 'key', encoding));
    return this;
  }

  setPrivateKey(key: unknown, encoding?: unknown): this {
    keysOf(this).privateKey = secretImport(toBinary(key, 'key', encoding));
    return this;
  }
}

class DiffieHellmanGroupClass extends Exchange {
  constructor(name: unknown) {
    validateString(name, 'name');
    super(dhGroupPrime(name), Uint8Array.of(2), 0);
  }
}

export const DiffieHellman = callable(DiffieHellmanClass, 'DiffieHellman');
export const DiffieHellmanGroup = callable(DiffieHellmanGroupClass, 'DiffieHellmanGroup');

export function createDiffieHellman(
  sizeOrKey: unknown,
  encoding?: unknown,
  generator?: unknown,
  generatorEncoding?: unknown,
): Exchange {
  return new DiffieHellmanClass(sizeOrKey, encoding, generator, generatorEncoding);
}

export function createDiffieHellmanGroup(name: unknown): Exchange {
  return new DiffieHellmanGroupClass(name);
}
