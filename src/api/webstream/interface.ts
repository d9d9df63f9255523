// What the classes of the Streams Standard share: argument conversions, errors and inspection.
import { invalidArgType, invalidArgValue, invalidState } from '../../engine/errors.ts';
import { showFields } from '../events/web_interface.ts';
import { isObject } from './promises.ts';

export type Dictionary = Readonly<Record<string, unknown>>;
export type UserCallback = (...args: unknown[]) => unknown;
export type ChunkSize = (chunk: unknown) => unknown;

const noMembers: Dictionary = Object.freeze(Object.setPrototypeOf({}, null));

export const stateError = (message: string): Error => invalidState(message, TypeError);
export const badRange = (name: string, value: unknown): Error => invalidArgValue(name, value, undefined, RangeError);

export function toDictionary(value: unknown, name: string): Dictionary {
  return value === null ? noMembers : toOptionalObject(value, name);
}

export function toOptionalObject(value: unknown, name: string): Dictionary {
  if (value === undefined) return noMembers;
  if (!isObject(value)) throw invalidArgType(name, 'object', value);
  return value as Dictionary;
}

export function toCallback(value: unknown, name: string): UserCallback | undefined {
  if (value !== undefined && typeof value !== 'function') throw invalidArgType(name, 'function', value);
  return value as UserCallback | undefined;
}

export function toUnsignedInteger(value: unknown, name: string, min = 0): number {
  const integer = Math.trunc(+(value as number));
  if (!(integer >= min && integer <= Number.MAX_SAFE_INTEGER)) throw invalidArgValue(name, value);
  return integer;
}

export interface Strategy {
  highWaterMark: number;
  size: ChunkSize | undefined;
}

export function toHighWaterMark(value: unknown, fallback: number): number {
  if (value === undefined) return fallback;
  const mark = +(value as number);
  if (!(mark >= 0)) throw badRange('strategy.highWaterMark', value);
  return mark;
}

export function toStrategy(value: unknown, name: string, defaultMark: number): Strategy {
  const { highWaterMark, size } = toDictionary(value, name);
  return { size: toCallback(size, 'strategy.size'), highWaterMark: toHighWaterMark(highWaterMark, defaultMark) };
}

export function checkedSize(value: unknown): number {
  const size = +(value as number);
  if (!(size >= 0 && size < Number.POSITIVE_INFINITY)) throw badRange('size', size);
  return size;
}

/** For an inspect hook. */
export function show(self: object, depth: number | null, options: object, fields: object): unknown {
  if (depth !== null && depth < 0) return self;
  return showFields(self, fields, 0, { ...options, depth: depth === null ? null : depth + 1 });
}
