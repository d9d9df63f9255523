import type { AnyFunction } from '../../engine/validate.ts';
import type { DatabaseHandle } from './database_binding.js';

/** With `start`, it is an aggregate. */
export function define(
  database: DatabaseHandle,
  name: string,
  arity: number,
  flags: number,
  integers: number,
  step: AnyFunction,
  start?: AnyFunction,
  result?: AnyFunction,
  inverse?: AnyFunction,
): void;
