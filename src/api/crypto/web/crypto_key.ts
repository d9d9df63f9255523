// CryptoKey: a KeyObject with the one algorithm and the uses that it is for. What a program can see of those is a
// copy, so that changing it changes nothing.
import { illegalConstructor, invalidThis } from '../../../engine/errors.ts';
import { cloneMethod, inspectCustom } from '../../../engine/symbols.ts';
import { defineInterface, type InspectDepth, showFields } from '../../events/web_interface.ts';
import { cryptoKeys } from '../../util/key_brands.ts';
import { type KeyObject, type KeyType, typeOf } from '../key_object.ts';
import { type Converter, conversionError, enumeration, sequence } from './idl.ts';

const allUsages = [
  'encrypt',
  'decrypt',
  'sign',
  'verify',
  'deriveKey',
  'deriveBits',
  'wrapKey',
  'unwrapKey',
  'encapsulateKey',
  'encapsulateBits',
  'decapsulateKey',
  'decapsulateBits',
] as const;
export type Usage = (typeof allUsages)[number];

export interface KeyAlgorithm {
  name: string;
  length?: number;
  hash?: { name: string };
  namedCurve?: string;
  modulusLength?: number;
  publicExponent?: Uint8Array;
}

export interface WebKey {
  readonly material: KeyObject;
  readonly algorithm: KeyAlgorithm;
  readonly extractable: boolean;
  readonly usages: readonly Usage[];
}

const states = new WeakMap<object, { key: WebKey; algorithm?: KeyAlgorithm; usages?: Usage[] }>();

function stateOf(receiver: object) {
  const state = states.get(receiver);
  if (state === undefined) throw invalidThis('CryptoKey');
  return state;
}

function copyAlgorithm(algorithm: KeyAlgorithm): KeyAlgorithm {
  const copy = { ...algorithm };
  if (copy.hash) copy.hash = { ...copy.hash };
  if (copy.publicExponent) copy.publicExponent = new Uint8Array(copy.publicExponent);
  return copy;
}

export class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }

  get type(): KeyType {
    return typeOf(stateOf(this).key.material);
  }

  get extractable(): boolean {
    return stateOf(this).key.extractable;
  }

  get algorithm(): KeyAlgorithm {
    const state = stateOf(this);
    state.algorithm ??= copyAlgorithm(state.key.algorithm);
    return state.algorithm;
  }

  get usages(): Usage[] {
    const state = stateOf(this);
    state.usages ??= [...state.key.usages];
    return state.usages;
  }

  [cloneMethod](): CryptoKey {
    return toCryptoKey(stateOf(this).key);
  }

  [inspectCustom](depth: number, options: InspectDepth): string {
    const { material, extractable, algorithm, usages } = stateOf(this).key;
    return showFields(this, { type: typeOf(material), extractable, algorithm, usages }, depth, options);
  }
}
defineInterface(CryptoKey);

export function toCryptoKey(key: WebKey): CryptoKey {
  const cryptoKey: CryptoKey = Object.create(CryptoKey.prototype);
  states.set(cryptoKey, { key });
  cryptoKeys.set(cryptoKey, key.material);
  return cryptoKey;
}

export const webKey: Converter<WebKey> = (value, place) => {
  const state = states.get(value as object);
  if (state === undefined) throw conversionError(place, 'is not of type CryptoKey.');
  return state.key;
};

const usageSequence = sequence(enumeration('KeyUsage', allUsages));

/** In the specification's order, without repeats. */
export const usageList: Converter<Usage[]> = (value, place) => {
  const given = usageSequence(value, place);
  return allUsages.filter((usage) => given.includes(usage));
};
