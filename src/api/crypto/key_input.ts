// An asymmetric key as programs give it: a KeyObject, PEM, or an object that says how its `key` is encoded.
import { invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateObject, validateString } from '../../engine/validate.ts';
import { bytesOf } from '../buffer/fast_buffer.ts';
import { searchMethods } from '../buffer/search_methods.ts';
import { isURL } from '../url/is_url.ts';
import { binaryTypes, dataTypes, isBinary, isData, toData } from './bytes.ts';
import { plainError, wrongKeyType } from './errors.ts';
import type { Data, KeyHandle } from './handles.ts';
import { fromJwk, type Jwk } from './jwk.ts';
import { loadPrivateKey, readPrivateKey, readPublicKey } from './key_binding.js';
import { type Half, structures, structuresOf } from './key_encoding.ts';
import { isKnownKind } from './key_kinds.ts';
import { handleOf, type KeyObject, keyObjectIn, PrivateKeyObject, PublicKeyObject, typeOf } from './key_object.ts';
import { fromRaw, type RawFormat } from './raw_key.ts';

const urls = lazy(() => import('../url/url.ts'));

type Options = Record<string, unknown>;

/** Token libraries try every HMAC secret as a PEM key first, and OpenSSL's decoders are slow to say no. */
function checkPem(pem: Data): void {
  const mark = '-----BEGIN ';
  if (typeof pem === 'string' ? pem.includes(mark) : searchMethods.includes.call(bytesOf(pem), mark)) return;
  const [library, reason] = ['DECODER routines', 'unsupported'];
  const message = `error:1E08010C:${library}::${reason}`;
  throw Object.assign(new Error(message), {
    opensslErrorStack: [message],
    library,
    reason,
    code: 'ERR_OSSL_UNSUPPORTED',
  });
}

function readEncoded(half: Half, encoded: Data, structure?: number, passphrase?: Data): KeyHandle {
  if (structure === undefined) checkPem(encoded);
  return (half === 'private' ? readPrivateKey : readPublicKey)(encoded, structure, passphrase);
}

function readRaw({ key, asymmetricKeyType: kind, namedCurve }: Options, format: RawFormat): KeyHandle {
  if (!isBinary(key)) throw invalidArgType('key.key', binaryTypes, key);
  validateString(kind, 'key.asymmetricKeyType');
  if (!isKnownKind(kind)) throw plainError(TypeError, 'ERR_INVALID_ARG_VALUE', `Invalid asymmetricKeyType: ${kind}`);
  if (kind === 'ec') validateString(namedCurve, 'key.namedCurve');
  return fromRaw(kind, format, key, namedCurve as string);
}

/** Only of a true URL: parsed JSON that looks like one must not name a file to read. */
function uriOf(key: unknown, name: string): string | undefined {
  const uri = isURL(key) ? urls().recordOf(key)?.href : undefined;
  if (uri?.includes('%00')) throw invalidArgValue(name, uri, 'must not contain null bytes');
  return uri;
}

function passphraseOf({ passphrase, encoding }: Options): Data | undefined {
  if (passphrase === undefined || passphrase === null) return undefined;
  if (!isData(passphrase)) throw invalidArgValue('key.passphrase', passphrase);
  return toData(passphrase, 'key.passphrase', encoding);
}

function readDescribed(options: Options, half: Half, expectedTypes: () => string[]): KeyHandle {
  const { key, format = 'pem', type, encoding } = options;
  const uri = half === 'private' ? uriOf(key, 'key.key') : undefined;
  if (uri !== undefined) return loadPrivateKey(uri, passphraseOf(options));
  if (format === 'jwk') {
    validateObject(key, 'key.key');
    return fromJwk(key as Jwk, half === 'private');
  }
  if (format === 'raw-private' || format === 'raw-seed' || (format === 'raw-public' && half === 'public')) {
    return readRaw(options, format);
  }
  if (!isData(key)) throw invalidArgType('key.key', expectedTypes(), key);
  if (format !== 'pem' && format !== 'der') throw invalidArgValue('key.format', format);
  const isStructure = structuresOf.private.includes(type) || structuresOf[half].includes(type);
  if (!isStructure && (type !== undefined || format === 'der')) throw invalidArgValue('key.type', type);
  const passphrase = passphraseOf(options);
  return readEncoded(
    half,
    toData(key, 'key', encoding),
    format === 'der' ? structures[type as keyof typeof structures] : undefined,
    passphrase,
  );
}

/** `accepted` lists the types of KeyObject that will do. */
function readKey(input: unknown, half: Half, accepted: readonly string[]): KeyHandle {
  if (isData(input)) return readEncoded(half, input);
  const expectedTypes = () => [
    ...dataTypes,
    ...(accepted.length > 0 ? ['KeyObject', 'CryptoKey'] : []),
    ...(half === 'private' ? ['URL'] : []),
  ];
  if (typeof input !== 'object' || input === null) throw invalidArgType('key', expectedTypes(), input);
  const object = keyObjectIn(input) ?? keyObjectIn((input as Options).key);
  if (object === undefined) {
    const uri = half === 'private' ? uriOf(input, 'key') : undefined;
    return uri === undefined ? readDescribed(input as Options, half, expectedTypes) : loadPrivateKey(uri);
  }
  if (accepted.length === 0) throw invalidArgType('key', expectedTypes(), object);
  if (!accepted.includes(typeOf(object))) throw wrongKeyType(typeOf(object), accepted.join(' or '));
  return handleOf(object);
}

export function privateKeyOf(input: unknown): KeyHandle {
  return readKey(input, 'private', ['private']);
}

/** A private key will do too. */
export function publicKeyOf(input: unknown): KeyHandle {
  return readKey(input, 'public', ['private', 'public']);
}

export function createPrivateKey(input: unknown): KeyObject {
  return new PrivateKeyObject(readKey(input, 'private', []));
}

export function createPublicKey(input: unknown): KeyObject {
  return new PublicKeyObject(readKey(input, 'public', ['private']));
}
