// indexOf, lastIndexOf and includes: each reduces its arguments to a range that a match must lie in.
import { invalidArgType } from '../../engine/errors.ts';
import { validateBuffer } from '../../engine/validate.ts';
import { allocateText } from './allocation.ts';
import { type Direction, find, findByte } from './buffer_binding.js';
import { encodingId, requireEncodingId, UTF8, UTF16LE } from './encodings.ts';
import { isByteArray } from './fast_buffer.ts';
import { toInteger } from './text_methods.ts';

type Needle = string | number | Uint8Array;
type Position = number | string | undefined;

const FORWARD = 0;
const BACKWARD = 1;

function search(bytes: Uint8Array, value: Needle, offset: Position, end: Position, encoding: unknown, way: Direction) {
  validateBuffer(bytes);
  if (typeof offset === 'string') {
    encoding = offset;
    offset = undefined;
  }
  if (typeof end === 'string') {
    encoding = end;
    end = undefined;
  }
  const length = bytes.byteLength;
  const limit = end === undefined ? length : Math.max(Math.min(toInteger(end), length), 0);
  let from = Math.trunc(offset as number);
  if (Number.isNaN(from)) from = way === FORWARD ? 0 : length;
  else if (from < 0) from += length;

  let needle: Uint8Array | number;
  let wide = false;
  if (typeof value === 'number') {
    needle = value & 0xff;
  } else if (typeof value === 'string') {
    const id = encoding === undefined ? UTF8 : requireEncodingId(encoding);
    wide = id === UTF16LE;
    const isOneByte = id === UTF8 && value.length === 1 && value.charCodeAt(0) < 0x80;
    needle = isOneByte ? value.charCodeAt(0) : allocateText(value, id);
  } else if (isByteArray(value)) {
    wide = encodingId(encoding) === UTF16LE;
    needle = value;
  } else {
    throw invalidArgType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  }

  const size = typeof needle === 'number' ? 1 : needle.length;
  if (size === 0) return Math.max(Math.min(from, wide ? limit - (limit % 2) : limit), 0);
  const start = way === FORWARD ? Math.max(from, 0) : 0;
  const stop = way === FORWARD ? limit : Math.min(from + size, limit);
  if (stop - start < size) return -1;
  if (typeof needle === 'number') return findByte(bytes, needle, start, stop, way);
  return find(bytes, needle, start, stop, wide, way);
}

function indexOf(this: Uint8Array, value: Needle, offset?: Position, end?: Position, encoding?: string): number {
  return search(this, value, offset, end, encoding, FORWARD);
}

function lastIndexOf(this: Uint8Array, value: Needle, offset?: Position, end?: Position, encoding?: string): number {
  return search(this, value, offset, end, encoding, BACKWARD);
}

function includes(this: Uint8Array, value: Needle, offset?: Position, end?: Position, encoding?: string): boolean {
  return search(this, value, offset, end, encoding, FORWARD) !== -1;
}

export const searchMethods = { indexOf, lastIndexOf, includes };
