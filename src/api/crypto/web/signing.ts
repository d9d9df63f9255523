// What the signature algorithms share.
import { type SignatureOptions, sign, verify } from '../key_binding.js';
import { handleOf } from '../key_object.ts';
import type { WebKey } from './crypto_key.ts';
import type { Converter } from './idl.ts';
import { onPool, operation, type Scheme } from './scheme.ts';

export const signingUsages = { publicUsages: ['verify'], privateUsages: ['sign'] } as const;

export function signatures<Params>(
  params: Converter<Params>,
  optionsFor: (params: Params, key: WebKey) => Partial<SignatureOptions>,
): Scheme['operations'] {
  const options = (read: Params, key: WebKey) => ({ isP1363: true, isPrehashed: false, ...optionsFor(read, key) });
  return {
    sign: operation(params, (read) => (key, data) => onPool(sign, handleOf(key.material), data, options(read, key))),
    verify: operation(
      params,
      (read) => (key, signature, data) => onPool(verify, handleOf(key.material), data, signature, options(read, key)),
    ),
  };
}
