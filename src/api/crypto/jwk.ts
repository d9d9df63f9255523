// Asymmetric keys as JSON Web Keys (RFC 7518, RFC 8037 and the "AKP" type of the post-quantum drafts).
import type { Buffer } from '../buffer/buffer.ts';
import { BASE64URL } from '../buffer/encodings.ts';
import { bigIntToBytes, bytesOfText, bytesToBigInt, joined, toBuffer } from './bytes.ts';
import { plainError } from './errors.ts';
import { canonicalCurve, ecPublicPoint } from './groups_binding.js';
import type { KeyHandle } from './handles.ts';
import { keyFromComponents, keyNumber } from './key_binding.js';
import { curveOf, isOctetPair, isPostQuantum, kindOf } from './key_kinds.ts';
import { fromRaw, privateFormatOf, toRaw } from './raw_key.ts';

export type Jwk = Record<string, unknown>;

/** Each member, with OpenSSL's name for it. */
const rsaPublicMembers = Object.entries({ n: 'n', e: 'e' });
const rsaMembers = rsaPublicMembers.concat(
  Object.entries({
    d: 'd',
    p: 'rsa-factor1',
    q: 'rsa-factor2',
    dp: 'rsa-exponent1',
    dq: 'rsa-exponent2',
    qi: 'rsa-coefficient1',
  }),
);

/** By OpenSSL's name. */
export const jwkCurves = new Map([
  ['prime256v1', { crv: 'P-256', width: 32 }],
  ['secp256k1', { crv: 'secp256k1', width: 32 }],
  ['secp384r1', { crv: 'P-384', width: 48 }],
  ['secp521r1', { crv: 'P-521', width: 66 }],
]);

const encode = (bytes: Buffer): string => bytes.toString('base64url');
const octetPairName = (kind: string): string => (kind[0] === 'e' ? 'E' : 'X') + kind.slice(1);
const postQuantumName = (kind: string): string => kind.toUpperCase().replace(/[FS]$/, (size) => size.toLowerCase());

function ecPublicMembers(key: KeyHandle): Jwk {
  const curve = jwkCurves.get(curveOf(key) ?? '');
  if (curve === undefined) {
    throw plainError(Error, 'ERR_CRYPTO_JWK_UNSUPPORTED_CURVE', `Unsupported JWK EC curve: ${curveOf(key)}.`);
  }
  const point = toRaw(key, 'raw-public');
  const middle = 1 + curve.width;
  return {
    kty: 'EC',
    x: point.toString('base64url', 1, middle),
    y: point.toString('base64url', middle),
    crv: curve.crv,
  };
}

export function toJwk(key: KeyHandle, isPrivate: boolean): Jwk {
  const kind = kindOf(key) ?? '';
  if (kind === 'rsa') {
    const jwk: Jwk = { kty: 'RSA' };
    for (const [member, name] of isPrivate ? rsaMembers : rsaPublicMembers) {
      const value = keyNumber(key, name, 0);
      if (value !== undefined) jwk[member] = encode(toBuffer(value));
    }
    return jwk;
  }
  let jwk: Jwk;
  if (kind === 'ec') jwk = ecPublicMembers(key);
  else if (isOctetPair(kind)) jwk = { kty: 'OKP', crv: octetPairName(kind), x: encode(toRaw(key, 'raw-public')) };
  else if (isPostQuantum(kind)) jwk = { kty: 'AKP', alg: postQuantumName(kind), pub: encode(toRaw(key, 'raw-public')) };
  else throw plainError(Error, 'ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE', 'Unsupported JWK Key Type.');
  if (isPrivate) jwk[jwk.kty === 'AKP' ? 'priv' : 'd'] = encode(toRaw(key, privateFormatOf(kind)));
  return jwk;
}

function invalidJwk(message: string): Error {
  return plainError(TypeError, 'ERR_CRYPTO_INVALID_JWK', message);
}

function decode(member: unknown): Buffer {
  if (typeof member !== 'string') throw new TypeError('not a string');
  return bytesOfText(member, BASE64URL);
}

/** The private key, provided that the public one belongs to it. */
function pairFromRaw(
  kind: string,
  publicBytes: Buffer,
  privateMember: unknown,
  isPrivate: boolean,
  curve?: string,
): KeyHandle {
  if (!isPrivate) return fromRaw(kind, 'raw-public', publicBytes, curve);
  const privateBytes = decode(privateMember);
  const point = curve === undefined ? undefined : toBuffer(ecPublicPoint(curve, privateBytes));
  const privateKey = fromRaw(kind, privateFormatOf(kind), privateBytes, curve, point);
  if (!(point ?? toRaw(privateKey, 'raw-public')).equals(publicBytes)) throw new TypeError('halves of different keys');
  return privateKey;
}

/** What builds the key. Whatever that throws means that the members are not valid. */
function builderFor(jwk: Jwk, isPrivate: boolean): () => KeyHandle {
  switch (jwk.kty) {
    case 'RSA': {
      const members = isPrivate ? rsaMembers : rsaPublicMembers;
      return () => {
        if (jwk.oth !== undefined) throw new TypeError('more than two primes');
        const components = members.map(([member, name]) => ({ name, value: decode(jwk[member]), isNumber: true }));
        const number = (member: string) =>
          bytesToBigInt(components[members.findIndex(([key]) => key === member)]?.value as Buffer);
        if (isPrivate && number('p') * number('q') !== number('n')) throw new TypeError('factors of another modulus');
        return keyFromComponents('RSA', undefined, components);
      };
    }
    case 'EC': {
      if (typeof jwk.crv !== 'string') throw invalidJwk('Invalid JWK EC key');
      const curve = canonicalCurve(jwk.crv);
      const width = jwkCurves.get(curve)?.width;
      // Some encoders drop a coordinate's leading zeros.
      const coordinate = (member: unknown) => {
        const bytes = decode(member);
        return bytes.length === width ? bytes : bigIntToBytes(bytesToBigInt(bytes), width);
      };
      const point = () => joined(Uint8Array.of(4), coordinate(jwk.x), coordinate(jwk.y));
      return () => pairFromRaw('ec', point(), jwk.d, isPrivate, curve);
    }
    case 'OKP': {
      const kind = String(jwk.crv).toLowerCase();
      if (!isOctetPair(kind) || octetPairName(kind) !== jwk.crv) throw invalidJwk('Invalid JWK OKP key');
      return () => pairFromRaw(kind, decode(jwk.x), jwk.d, isPrivate);
    }
    case 'AKP': {
      const kind = String(jwk.alg).toLowerCase();
      if (!isPostQuantum(kind) || postQuantumName(kind) !== jwk.alg) throw invalidJwk('Unsupported JWK AKP "alg"');
      return () => pairFromRaw(kind, decode(jwk.pub), jwk.priv, isPrivate);
    }
    default:
      throw invalidJwk(
        typeof jwk.kty === 'string' ? `${jwk.kty} is not a supported JWK key type` : 'Invalid JWK format',
      );
  }
}

export function fromJwk(jwk: Jwk, isPrivate: boolean): KeyHandle {
  const build = builderFor(jwk, isPrivate);
  if (isPrivate && jwk.d === undefined && jwk.priv === undefined)
    throw invalidJwk('JWK does not contain private key material');
  try {
    return build();
  } catch {
    throw invalidJwk(`Invalid JWK ${jwk.kty} key`);
  }
}
