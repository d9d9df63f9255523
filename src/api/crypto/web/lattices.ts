// ML-DSA and ML-KEM.
import { fixedKeys, signaturesWithContext } from './curves.ts';
import { dataError } from './errors.ts';
import type { KeyPairs, Scheme } from './scheme.ts';
import { signingUsages } from './signing.ts';

const rawFormats = ['raw-public', 'raw-seed'];
const encapsulatingUsages = {
  publicUsages: ['encapsulateKey', 'encapsulateBits'],
  privateUsages: ['decapsulateKey', 'decapsulateBits'],
} as const;

function jwkRules(name: string, use: string): KeyPairs['jwk'] {
  return {
    kty: 'AKP',
    use,
    check({ alg }) {
      if (alg === undefined) throw dataError('Invalid keyData');
      if (alg !== name) throw dataError('JWK "alg" Parameter and algorithm name mismatch');
    },
  };
}

export const schemes: Scheme[] = [
  ...['ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87'].map((name) =>
    fixedKeys(name, { ...signingUsages, rawFormats, jwk: jwkRules(name, 'sig') }, signaturesWithContext),
  ),
  ...['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024'].map((name) =>
    fixedKeys(name, { ...encapsulatingUsages, rawFormats, jwk: jwkRules(name, 'enc') }, { encapsulate: () => true }),
  ),
];
