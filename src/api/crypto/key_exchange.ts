// Reaching a shared secret from key pairs: by agreement, or by encapsulation.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { validateFunction, validateObject } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { toBuffer, toData } from './bytes.ts';
import { nowOrLater } from './forms.ts';
import { agree, decapsulate as runDecapsulate, encapsulate as runEncapsulate } from './key_binding.js';
import { privateKeyOf, publicKeyOf } from './key_input.ts';
import { kindOf } from './key_kinds.ts';

export function diffieHellman(options: unknown, callback?: unknown): Buffer | undefined {
  validateObject(options, 'options');
  if (callback !== undefined) validateFunction(callback, 'callback');
  const { privateKey, publicKey } = options as Record<string, unknown>;
  if (privateKey === undefined) throw invalidArgValue('options.privateKey', privateKey);
  if (publicKey === undefined) throw invalidArgValue('options.publicKey', publicKey);
  const [own, peer] = [privateKeyOf(privateKey), publicKeyOf(publicKey)];
  const kind = kindOf(own) ?? '';
  if (kind !== kindOf(peer) || !['dh', 'ec', 'x448', 'x25519'].includes(kind)) {
    const message = `Incompatible key types for Diffie-Hellman: ${kind} and ${kindOf(peer)}`;
    throw codedError(Error, 'ERR_CRYPTO_INCOMPATIBLE_KEY', message);
  }
  return nowOrLater(agree, [own, peer], toBuffer, callback);
}

export function encapsulate(key: unknown, callback?: unknown): object | undefined {
  const named = ([shared, sealed]: [ArrayBuffer, ArrayBuffer]) => ({
    sharedKey: toBuffer(shared),
    ciphertext: toBuffer(sealed),
  });
  return nowOrLater(runEncapsulate, [publicKeyOf(key)], named, callback);
}

export function decapsulate(key: unknown, ciphertext: unknown, callback?: unknown): Buffer | undefined {
  return nowOrLater(runDecapsulate, [privateKeyOf(key), toData(ciphertext, 'ciphertext')], toBuffer, callback);
}
