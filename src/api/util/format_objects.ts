// How format's %s and %j treat an object.
import { isBuiltInPrototype } from './inspect/identity.ts';
import { type Bag, getPrototypeOf, hasOwn } from './intrinsics.ts';
import { proxyParts } from './values_binding.js';

const plainToString = Object.prototype.toString;

/** Whether a program, rather than the language, says how this object becomes a string. */
export function hasOwnWording(value: object): boolean {
  const parts = proxyParts(value);
  if (parts !== undefined) return parts[0] !== null && hasOwnWording(parts[0]);
  if (value.toString === plainToString && !(Symbol.toPrimitive in value)) return false;
  const methods = ['toString', Symbol.toPrimitive].filter((key) => typeof (value as Bag)[key] === 'function');
  for (let owner = value; owner !== null; owner = getPrototypeOf(owner)) {
    if (methods.some((key) => hasOwn(owner, key))) return owner === value || !isBuiltInPrototype(owner);
  }
  return false;
}

export function json(value: unknown): string {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && error.message.startsWith('Converting circular structure')) return '[Circular]';
    throw error;
  }
}
