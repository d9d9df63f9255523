// ECDSA and ECDH on the NIST curves, and the Edwards and Montgomery curves.
import { jwkCurves } from '../jwk.ts';
import { agree, keyIsConsistent } from '../key_binding.js';
import { curveOf } from '../key_kinds.ts';
import { handleOf, typeOf } from '../key_object.ts';
import { MAX_CONTEXT_SIZE } from '../signature.ts';
import { webKey } from './crypto_key.ts';
import { dataError, invalidAccess, notSupported, operationError } from './errors.ts';
import { hashParameter } from './hashes.ts';
import { checked, copiedBytes, dictionary, string } from './idl.ts';
import { checkJwkAlg } from './jwk_rules.ts';
import { type Derivation, firstBits, type KeyPairs, onPool, operation, type Scheme } from './scheme.ts';
import { signatures, signingUsages } from './signing.ts';

type Usages = Pick<KeyPairs, 'publicUsages' | 'privateUsages'>;

const agreeingUsages: Usages = { publicUsages: [], privateUsages: ['deriveKey', 'deriveBits'] };
const rawFormats = ['raw', 'raw-public'];
const ecdsaAlgs: Record<string, string> = { 'P-256': 'ES256', 'P-384': 'ES384', 'P-521': 'ES512' };

const agreement = {
  deriveBits: operation(
    dictionary('EcdhKeyDeriveParams', { public: webKey }),
    ({ public: peer }): Derivation => ({
      checkLength() {
        if (typeOf(peer.material) !== 'public') throw invalidAccess('algorithm.public must be a public key');
      },
      async derive(key, length) {
        if (peer.algorithm.name !== key.algorithm.name) throw invalidAccess('key algorithm mismatch');
        if (peer.algorithm.namedCurve !== key.algorithm.namedCurve) throw invalidAccess('Named curve mismatch');
        const secret = await onPool(agree, handleOf(key.material), handleOf(peer.material));
        if (length === null) return secret;
        if (length > 8 * secret.byteLength) throw operationError('derived bit length is too small');
        return firstBits(secret, length);
      },
    }),
  ),
};

const namedCurve = checked(string, (name) => {
  if (!Object.hasOwn(ecdsaAlgs, name)) throw notSupported('Unrecognized namedCurve');
});

function nist(name: string, usages: Usages, operations: Scheme['operations']): Scheme {
  const signs = name === 'ECDSA';
  return {
    name,
    keys: {
      kind: 'ec',
      ...usages,
      rawFormats,
      jwk: {
        kty: 'EC',
        use: signs ? 'sig' : 'enc',
        check(jwk, { namedCurve: curve = '' }) {
          if (jwk.crv !== curve) throw dataError('JWK "crv" does not match the requested algorithm');
          if (signs) checkJwkAlg(jwk, ecdsaAlgs[curve]);
        },
      },
      describe(key, requested) {
        if (jwkCurves.get(curveOf(key) ?? '')?.crv !== requested.namedCurve) throw dataError('Named curve mismatch');
        if (!keyIsConsistent(key)) throw dataError('Invalid keyData');
        return requested;
      },
    },
    operations: {
      ...operations,
      generateKey: operation(dictionary('EcKeyGenParams', { namedCurve }), (params) => ({
        traits: { ...params },
        options: params,
      })),
      importKey: operation(dictionary('EcKeyImportParams', { namedCurve }), (params) => () => ({ ...params })),
    },
  };
}

/** For the algorithms whose name says all there is to say about a key. */
export function fixedKeys(
  name: string,
  keys: Omit<KeyPairs, 'kind' | 'describe'>,
  operations: Scheme['operations'],
): Scheme {
  return {
    name,
    keys: { ...keys, kind: name.toLowerCase(), describe: () => ({}) },
    operations: { ...operations, generateKey: () => ({ traits: {} }), importKey: () => () => ({}) },
  };
}

function octetPair(name: string, usages: Usages, operations: Scheme['operations']): Scheme {
  const signs = name.startsWith('Ed');
  const jwk: KeyPairs['jwk'] = {
    kty: 'OKP',
    use: signs ? 'sig' : 'enc',
    alg: () => (signs ? name : undefined),
    check(members) {
      if (members.crv !== name) throw dataError('JWK "crv" Parameter and algorithm name mismatch');
      if (signs && members.alg !== 'EdDSA') checkJwkAlg(members, name);
    },
  };
  return fixedKeys(name, { ...usages, rawFormats, jwk }, operations);
}

const context = checked(copiedBytes, (bytes) => {
  if (bytes.length > MAX_CONTEXT_SIZE)
    throw operationError(`ContextParams.context must be at most ${MAX_CONTEXT_SIZE} bytes`);
});
export const signaturesWithContext = signatures(dictionary('ContextParams', {}, { context }), (params) => params);

export const schemes: Scheme[] = [
  nist(
    'ECDSA',
    signingUsages,
    signatures(dictionary('EcdsaParams', { hash: hashParameter }), ({ hash }) => ({ digest: hash.name })),
  ),
  nist('ECDH', agreeingUsages, agreement),
  octetPair(
    'Ed25519',
    signingUsages,
    signatures(
      () => undefined,
      () => ({}),
    ),
  ),
  octetPair('Ed448', signingUsages, signaturesWithContext),
  octetPair('X25519', agreeingUsages, agreement),
  octetPair('X448', agreeingUsages, agreement),
];
