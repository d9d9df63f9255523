// The type of a Buffer, apart from its code so that each part of that code can name it.
import type { numberMethods } from './numbers.ts';
import type { perEncodingMethods } from './text_methods.ts';

type Needle = string | number | Uint8Array;
type PlainMethods = typeof numberMethods & typeof perEncodingMethods;

export interface Buffer extends Uint8Array<ArrayBuffer>, PlainMethods {
  toString(encoding?: string, start?: number, end?: number): string;
  write(text: string, offset?: number | string, length?: number | string, encoding?: string): number;
  copy(target: Uint8Array, targetStart?: number, sourceStart?: number, sourceEnd?: number): number;
  equals(other: Uint8Array): boolean;
  compare(target: Uint8Array, targetStart?: number, targetEnd?: number, start?: number, end?: number): -1 | 0 | 1;
  fill(value: Needle, offset?: number | string, end?: number | string, encoding?: string): this;
  indexOf(value: Needle, offset?: number | string, end?: number | string, encoding?: string): number;
  lastIndexOf(value: Needle, offset?: number | string, end?: number | string, encoding?: string): number;
  includes(value: Needle, offset?: number | string, end?: number | string, encoding?: string): boolean;
  subarray(start?: number, end?: number): Buffer;
  slice(start?: number, end?: number): Buffer;
  swap16(): this;
  swap32(): this;
  swap64(): this;
  toJSON(): { type: 'Buffer'; data: number[] };
}
