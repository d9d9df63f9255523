// indexOf, lastIndexOf and includes: each reduces its arguments to a range that a match must lie in.
import { invalidArgType } from '../../engine/errors.ts';
import { validateBuffer } from '../../engine/validate.ts';
import { allocateText } from './allocation.ts';
import { findFirst, findFirstByte, findFirstText, findLast, findLastByte, findNearByte } from './buffer_binding.js';
import { encodingId, requireEncodingId, UTF8, UTF16LE } from './encodings.ts';
import { FastBuffer, isByteArray } from './fast_buffer.ts';
import { findShort, findShortText, LONGEST_SHORT_TEXT, MOST_BY_HAND } from './short_bytes.ts';
import { toInteger, unlessWhole } from './text_methods.ts';

type Needle = string | number | Uint8Array;
type Position = number | string | undefined;

function findText(bytes: Uint8Array, text: string, start: number, end: number): number {
  const isShort = end - start <= 2 * MOST_BY_HAND && bytes instanceof FastBuffer;
  const found = isShort ? findShortText(bytes, text, start, end) : undefined;
  return found ?? (start < end ? findFirstText(bytes, text, start, unlessWhole(bytes, end)) : -1);
}

function findByte(bytes: Uint8Array, byte: number, start: number, end: number): number {
  if (end - start <= MOST_BY_HAND && bytes instanceof FastBuffer) return findShort(bytes, byte, start, end);
  if (start >= end) return -1;
  const stop = unlessWhole(bytes, end);
  return stop === undefined && end < 2 ** 22
    ? findNearByte(bytes, (start << 8) | byte)
    : findFirstByte(bytes, byte, start, stop);
}

const isOneByte = (text: string): boolean => text.length === 1 && text.charCodeAt(0) < 0x80;

/** A forward match starts at `from` or later, and a backward one there or earlier. */
function findSequence(
  bytes: Uint8Array,
  value: string | Uint8Array,
  from: number,
  limit: number,
  encoding: unknown,
  forward: boolean,
) {
  const start = forward ? Math.max(from, 0) : 0;
  let id: number | undefined;
  let needle: Uint8Array;
  if (typeof value === 'string') {
    id = encoding === undefined ? UTF8 : requireEncodingId(encoding);
    if (forward && id === UTF8 && value !== '' && value.length <= LONGEST_SHORT_TEXT) {
      return findText(bytes, value, start, limit);
    }
    needle = allocateText(value, id);
  } else if (isByteArray(value)) {
    id = encodingId(encoding);
    needle = value;
  } else {
    throw invalidArgType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  }
  const wide = id === UTF16LE;
  const size = needle.length;
  if (size === 0) return Math.max(Math.min(from, wide ? limit - (limit % 2) : limit), 0);
  const stop = forward ? limit : Math.min(from + size, limit);
  if (stop - start < size) return -1;
  return forward
    ? findFirst(bytes, needle, start, unlessWhole(bytes, stop), wide || undefined)
    : findLast(bytes, needle, start, stop, wide);
}

function search(
  bytes: Uint8Array,
  value: Needle,
  offset: Position,
  end: Position,
  encoding: unknown,
  forward: boolean,
) {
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
  let from = forward ? 0 : length;
  if (offset !== undefined) {
    const given = Math.trunc(offset);
    if (!Number.isNaN(given)) from = given < 0 ? given + length : given;
  }
  // One byte is the usual needle. The rest is apart, so that V8 can inline this much.
  if (typeof value === 'string' && encoding === undefined && isOneByte(value)) value = value.charCodeAt(0);
  if (typeof value !== 'number') return findSequence(bytes, value, from, limit, encoding, forward);
  if (forward) return findByte(bytes, value & 0xff, Math.max(from, 0), limit);
  return from < 0 ? -1 : findLastByte(bytes, value & 0xff, 0, Math.min(from + 1, limit));
}

function indexOf(this: Uint8Array, value: Needle, offset?: Position, end?: Position, encoding?: string): number {
  return search(this, value, offset, end, encoding, true);
}

function lastIndexOf(this: Uint8Array, value: Needle, offset?: Position, end?: Position, encoding?: string): number {
  return search(this, value, offset, end, encoding, false);
}

function includes(this: Uint8Array, value: Needle, offset?: Position, end?: Position, encoding?: string): boolean {
  return search(this, value, offset, end, encoding, true) !== -1;
}

export const searchMethods = { indexOf, lastIndexOf, includes };
