// PBKDF2's arguments. The work is in pbkdf2_scheduler.h.
import type { Blocking } from '../../engine/blocking.ts';
import { validateInt32, validateString } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { toBuffer, toData } from './bytes.ts';
import { requireDigest } from './digests.ts';
import { later } from './forms.ts';
import { type Pbkdf2Arguments, pbkdf2Later, pbkdf2Now } from './kdf_binding.js';

export const derivation: Blocking<Pbkdf2Arguments, ArrayBuffer> = { sync: pbkdf2Now, queue: pbkdf2Later };

function checked(password: unknown, salt: unknown, rounds: unknown, keylen: unknown, digest: unknown): Pbkdf2Arguments {
  validateString(digest, 'digest');
  const inputs = [toData(password, 'password'), toData(salt, 'salt')] as const;
  validateInt32(rounds, 'iterations', 1);
  validateInt32(keylen, 'keylen', 0);
  return [...inputs, rounds, keylen, requireDigest(digest).id];
}

export function pbkdf2(
  password: unknown,
  salt: unknown,
  iterations: unknown,
  keylen: unknown,
  digest: unknown,
  callback: unknown,
): void {
  const name = typeof digest === 'function' ? undefined : digest; // the callback, in place of a missing digest
  later(derivation, checked(password, salt, iterations, keylen, name), toBuffer, callback);
}

export function pbkdf2Sync(
  password: unknown,
  salt: unknown,
  iterations: unknown,
  keylen: unknown,
  digest: unknown,
): Buffer {
  return toBuffer(derivation.sync(...checked(password, salt, iterations, keylen, digest)));
}
