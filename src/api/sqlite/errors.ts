// This module's errors and argument checks. In Node their wording is unlike the rest of the library's.
import type { AnyFunction } from '../../engine/validate.ts';
import { isByteArray } from '../buffer/fast_buffer.ts';

export type Options = Record<string, unknown>;

export function refusal(Class: new (message: string) => Error, code: string, message: string): Error {
  const error = new Class(message);
  Error.captureStackTrace(error, refusal);
  return Object.assign(error, { code });
}

export const wrongState = (message: string) => refusal(Error, 'ERR_INVALID_STATE', message);
export const wrongType = (message: string) => refusal(TypeError, 'ERR_INVALID_ARG_TYPE', message);
export const wrongValue = (message: string) => refusal(TypeError, 'ERR_INVALID_ARG_VALUE', message);
export const wrongRange = (message: string) => refusal(RangeError, 'ERR_OUT_OF_RANGE', message);
export const mustBe = (name: string, kind: string) => `The "${name}" argument must be ${kind}.`;

export function sqliteError(message: string, errcode: number, errstr: string): Error {
  const error = new Error(message);
  Error.captureStackTrace(error, sqliteError);
  return Object.assign(error, { code: 'ERR_SQLITE_ERROR', errcode, errstr });
}

/** What the module passes to constructors that are not for programs. */
export const internal = Symbol('internal');

export function checkInternal(key: unknown): void {
  if (key !== internal) throw refusal(Error, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

export const isObject = (value: unknown): value is Options =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';
export const isInt32 = (value: unknown): value is number => typeof value === 'number' && (value | 0) === value;

function checker<T>(kind: string, accepts: (value: unknown) => boolean): (value: unknown, name: string) => T {
  return (value, name) => {
    if (!accepts(value)) throw wrongType(mustBe(name, kind));
    return value as T;
  };
}

export const asString = checker<string>('a string', (value) => typeof value === 'string');
export const asBoolean = checker<boolean>('a boolean', (value) => typeof value === 'boolean');
export const asInteger = checker<number>('an integer', isInt32);
export const asFunction = checker<AnyFunction>('a function', (value) => typeof value === 'function');
export const asObject = checker<Options>('an object', isObject);
export const asBytes = checker<Uint8Array>('a Uint8Array', isByteArray);

export const noOptions: Options = Object.freeze({ __proto__: null });
export const asOptions = (options: unknown) => (options === undefined ? noOptions : asObject(options, 'options'));

export function option<T>(options: Options, name: string, check: (value: unknown, name: string) => T): T | undefined {
  const value = options[name];
  return value === undefined ? undefined : check(value, `options.${name}`);
}

export const flag = (options: Options, name: string, fallback = false) => option(options, name, asBoolean) ?? fallback;

/** A URL stays one, so that SQLite reads its query. */
export function asPath(path: unknown): string | Uint8Array {
  if (typeof path === 'string' && !path.includes('\0')) return path;
  if (isByteArray(path)) {
    const copy = new Uint8Array(path);
    if (!copy.includes(0)) return copy;
  } else if (isObject(path)) {
    const { href } = path;
    if (typeof href === 'string' && !href.includes('\0')) {
      if (href.startsWith('file:')) return href;
      throw refusal(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file:');
    }
  }
  throw wrongType(mustBe('path', 'a string, Uint8Array, or URL without null bytes'));
}
