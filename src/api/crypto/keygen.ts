// Generating key pairs and secret keys.
import type { Blocking } from '../../engine/blocking.ts';
import { codedError, invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { promisifyNames } from '../../engine/symbols.ts';
import {
  validateFunction,
  validateInt32,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} from '../../engine/validate.ts';
import { bigIntToBytes } from './bytes.ts';
import { findDigest } from './digests.ts';
import { incompatibleOptions, invalidDigest } from './errors.ts';
import { later } from './forms.ts';
import { canonicalCurve, dhGroupPrime } from './groups_binding.js';
import type { Binary, KeyHandle, SecretHandle } from './handles.ts';
import { generateKey as generateFromSettings, generateKeyLike, keyFromComponents } from './key_binding.js';
import { type Half, type KeyWriter, writerFor } from './key_encoding.ts';
import { isKnownKind } from './key_kinds.ts';
import { asymmetricKey, SecretKeyObject } from './key_object.ts';
import { secretGenerate } from './secret_binding.js';

type Options = Record<string, unknown>;
export type Generation = Blocking<[], KeyHandle>;
interface Pair {
  publicKey: unknown;
  privateKey: unknown;
}

function bound<Args extends unknown[]>(operation: Blocking<Args, KeyHandle>, ...args: Args): Generation {
  return { sync: () => operation.sync(...args), queue: (done) => operation.queue(done, ...args) };
}

/** The names are OpenSSL's. */
function withSettings(kind: string, settings: Record<string, string | number | undefined>): Generation {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return bound(
    generateFromSettings,
    kind.toUpperCase(),
    given.map((setting) => setting.join('=')),
  );
}

function digestOption(value: unknown, name: string, label: string) {
  if (value === undefined) return undefined;
  validateString(value, `options.${name}`);
  const digest = findDigest(value);
  if (digest === undefined) throw invalidDigest(`Invalid ${label}: ${value}`);
  return digest;
}

function rsa(kind: string, options: Options): Generation {
  const { modulusLength: bits, saltLength } = options;
  const e = options.publicExponent ?? 0x10001;
  validateUint32(bits, 'options.modulusLength');
  validateUint32(e, 'options.publicExponent');
  if (kind === 'rsa') return withSettings(kind, { bits, e });
  for (const retired of ['hash', 'mgf1Hash']) {
    if (options[retired] !== undefined)
      throw invalidArgValue(`options.${retired}`, options[retired], 'is no longer supported');
  }
  if (saltLength !== undefined) validateInt32(saltLength, 'options.saltLength', 0);
  const digest = digestOption(options.hashAlgorithm, 'hashAlgorithm', 'digest');
  // RFC 8017, A.2.3: the mask's digest and the salt's length follow the message's digest.
  const mask = digestOption(options.mgf1HashAlgorithm, 'mgf1HashAlgorithm', 'MGF1 digest') ?? digest;
  return withSettings(kind, {
    bits,
    e,
    digest: digest?.id,
    'mgf1-digest': mask?.id,
    saltlen: saltLength ?? digest?.size,
  });
}

function dsa({ modulusLength, divisorLength = null }: Options): Generation {
  validateUint32(modulusLength, 'options.modulusLength');
  if (divisorLength !== null) validateInt32(divisorLength, 'options.divisorLength', 0);
  return withSettings('dsa', { pbits: modulusLength, qbits: divisorLength ?? undefined });
}

function ec({ namedCurve, paramEncoding }: Options): Generation {
  validateString(namedCurve, 'options.namedCurve');
  const encoding = paramEncoding ?? 'named';
  if (encoding !== 'named' && encoding !== 'explicit') throw invalidArgValue('options.paramEncoding', encoding);
  return withSettings('ec', {
    group: canonicalCurve(namedCurve),
    encoding: encoding === 'named' ? 'named_curve' : encoding,
  });
}

function inGroup(prime: Binary, generator: number): Generation {
  const components = [
    { name: 'p', value: prime, isNumber: true },
    { name: 'g', value: bigIntToBytes(BigInt(generator)), isNumber: true },
  ];
  return bound(generateKeyLike, keyFromComponents('DH', undefined, components));
}

function dh(options: Options): Generation {
  const names = ['group', 'prime', 'primeLength', 'generator'];
  const [source, other] = names.filter((name) => options[name] !== undefined && options[name] !== null);
  if (source === undefined || source === 'generator') {
    const message = 'At least one of the group, prime, or primeLength options is required';
    throw codedError(TypeError, 'ERR_MISSING_OPTION', message);
  }
  if (other !== undefined && (source === 'group' || other !== 'generator')) throw incompatibleOptions(source, other);
  const value = options[source];
  if (source === 'group') {
    validateString(value, 'options.group');
    return inGroup(dhGroupPrime(value), 2);
  }
  if (source === 'primeLength') validateInt32(value, 'options.primeLength', 0);
  else if (!ArrayBuffer.isView(value))
    throw invalidArgType('options.prime', ['Buffer', 'TypedArray', 'DataView'], value);
  const generator = options.generator ?? 2;
  validateInt32(generator, 'options.generator', 0);
  if (typeof value !== 'number') return inGroup(value, generator);
  return withSettings('dh', { type: 'generator', pbits: value, 'safeprime-generator': generator });
}

export function generationOf(kind: string, given: unknown): Generation {
  if (!isKnownKind(kind)) throw invalidArgValue('type', kind, 'must be a supported key type');
  if (!['rsa', 'rsa-pss', 'dsa', 'ec', 'dh'].includes(kind)) return withSettings(kind, {});
  validateObject(given, 'options');
  const options = given as Options;
  if (kind === 'dsa') return dsa(options);
  if (kind === 'ec') return ec(options);
  return kind === 'dh' ? dh(options) : rsa(kind, options);
}

function writerOption(options: Options | undefined, half: Half, kind: string): KeyWriter {
  const name = `options.${half}KeyEncoding`;
  const encoding = options?.[`${half}KeyEncoding`];
  if (encoding === undefined || encoding === null) return (key) => asymmetricKey(half, key);
  if (typeof encoding !== 'object') throw invalidArgValue(name, encoding);
  return writerFor(encoding, half, kind, name);
}

function preparePair(kind: unknown, options: unknown): [Generation, (key: KeyHandle) => Pair] {
  validateString(kind, 'type');
  if (options !== undefined) validateObject(options, 'options');
  const writePublic = writerOption(options as Options, 'public', kind);
  const writePrivate = writerOption(options as Options, 'private', kind);
  return [generationOf(kind, options), (key) => ({ publicKey: writePublic(key), privateKey: writePrivate(key) })];
}

export function generateKeyPair(type: unknown, options: unknown, callback?: unknown): void {
  if (typeof options === 'function') return generateKeyPair(type, undefined, options);
  validateFunction(callback, 'callback');
  const done = callback as (error: Error | null, ...keys: unknown[]) => void;
  const [generation, write] = preparePair(type, options);
  later(generation, [], write, (error: Error | null, pair: Pair) =>
    error === null ? done(null, pair.publicKey, pair.privateKey) : done(error),
  );
}
Object.defineProperty(generateKeyPair, promisifyNames, { value: ['publicKey', 'privateKey'] });

export function generateKeyPairSync(type: unknown, options?: unknown): Pair {
  const [generation, write] = preparePair(type, options);
  return write(generation.sync());
}

function secretSizeOption(type: unknown, options: unknown): number {
  validateString(type, 'type');
  validateObject(options, 'options');
  const { length } = options as Options;
  if (type === 'hmac') validateInt32(length, 'options.length', 8);
  else if (type === 'aes') validateOneOf(length, 'options.length', [128, 192, 256]);
  else throw invalidArgValue('type', type, 'must be a supported key type');
  return length >>> 3;
}

const toSecretKey = (handle: SecretHandle) => new SecretKeyObject(handle);

export function generateKey(type: unknown, options: unknown, callback: unknown): void {
  later(secretGenerate, [secretSizeOption(type, options)], toSecretKey, callback);
}

export function generateKeySync(type: unknown, options: unknown): SecretKeyObject {
  return toSecretKey(secretGenerate.sync(secretSizeOption(type, options)));
}
