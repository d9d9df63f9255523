import type { Blocking, Completion } from '../../engine/blocking.ts';
import type { Secret } from './handles.ts';

/** `digest` is a DigestInfo's name. */
export type Pbkdf2Arguments = [password: Secret, salt: Secret, iterations: number, keylen: number, digest: string];

export interface ScryptCost {
  N: number;
  r: number;
  p: number;
  maxmem: number;
}

export interface Argon2Input {
  message: Secret;
  nonce: Secret;
  secret?: Secret | undefined;
  associatedData?: Secret | undefined;
  parallelism: number;
  tagLength: number;
  memory: number;
  passes: number;
}

export function pbkdf2Now(...args: Pbkdf2Arguments): ArrayBuffer;
export function pbkdf2Later(callback: Completion<ArrayBuffer>, ...args: Pbkdf2Arguments): void;
export const hkdf: Blocking<[digest: string, key: Secret, salt: Secret, info: Secret, length: number], ArrayBuffer>;
export function checkScryptCost(cost: ScryptCost): void;
export const scrypt: Blocking<[password: Secret, salt: Secret, keylen: number, cost: ScryptCost], ArrayBuffer>;
export const argon2: Blocking<[variant: string, input: Argon2Input], ArrayBuffer>;
