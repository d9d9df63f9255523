// Web IDL's argument conversions, with the messages that Node's fetch gives.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';

const inspection = lazy(() => import('../util/inspect.ts'));

export type Dictionary = Readonly<Record<string, unknown>>;

export const noMembers: Dictionary = Object.freeze(Object.setPrototypeOf({}, null));

export const isObject = (value: unknown): value is object =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

export const isIterable = (value: unknown): value is Iterable<unknown> =>
  isObject(value) && typeof (value as Iterable<unknown>)[Symbol.iterator] === 'function';

export const illegalInvocation = (): Error => codedError(TypeError, 'ERR_INVALID_THIS', 'Illegal invocation');

export function shown(value: unknown): string {
  return typeof value === 'string' ? `"${value}"` : inspection().inspect(value);
}

export function tooFewArguments(where: string, needed: number, given: number): TypeError {
  const found = given === 0 ? '0' : `only ${given}`;
  return new TypeError(`${where}: ${needed} argument${needed === 1 ? '' : 's'} required, but ${found} found.`);
}

export function notInstance(where: string, name: string, value: unknown, Class: string): TypeError {
  return new TypeError(`${where}: Expected ${name} ("${shown(value)}") to be an instance of ${Class}.`);
}

export function toDictionary(value: unknown, where: string): Dictionary {
  if (value === undefined || value === null) return noMembers;
  if (isObject(value)) return value as Dictionary;
  throw new TypeError(`${where}: Expected ${String(value)} to be one of: Null, Undefined, Object.`);
}

export function toByteString(value: unknown): string {
  const text = `${value}`;
  for (let i = 0; i < text.length; i++) {
    if (text.charCodeAt(i) <= 255) continue;
    const fault = `the character at index ${i} has a value of ${text.charCodeAt(i)} which is greater than 255`;
    throw new TypeError(`Cannot convert argument to a ByteString because ${fault}.`);
  }
  return text;
}

export const toUsvString = (value: unknown): string => `${value}`.toWellFormed();
export const toUnsignedShort = (value: unknown): number => +(value as number) & 0xffff;

export function toChoice(value: unknown, choices: readonly string[], where: string): string {
  const text = `${value}`;
  if (choices.includes(text)) return text;
  throw new TypeError(`${where}: ${text} is not an accepted type. Expected one of ${choices.join(', ')}.`);
}
