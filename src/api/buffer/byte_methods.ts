// The methods that copy, compare, fill, cut and swap bytes. Each works on any Uint8Array.
import { codedError, invalidArgType, invalidArgValue, outOfRange, unknownEncoding } from '../../engine/errors.ts';
import { validateInteger, validateString } from '../../engine/validate.ts';
import { allocateText, ON_HEAP_SIZE } from './allocation.ts';
import {
  compareBytes,
  compareRanges,
  copyRange,
  copySmall,
  fillWithPattern,
  fillWithText,
  swap16,
  swap32,
  swap64,
} from './buffer_binding.js';
import type { Buffer } from './buffer_type.ts';
import { encodingId, UTF8 } from './encodings.ts';
import { FastBuffer, kMaxLength, outOfBounds, validateByteArray } from './fast_buffer.ts';
import { copyShort, LONGEST_SHORT_TEXT, MOST_BY_HAND, swapShort } from './short_bytes.ts';
import { toInteger, unlessWhole } from './text_methods.ts';

const fillWithNumber = Uint8Array.prototype.fill;

/** As copy() reads a position: anything that is no safe number, even Infinity, counts as 0. */
function wholeOrZero(value: unknown): number {
  const number = Math.floor(value as number);
  return Math.abs(number) <= kMaxLength ? number : 0;
}

function copyIndex(value: unknown, name: string): number {
  const index = wholeOrZero(value);
  if (index < 0) throw outOfRange(name, '>= 0', index);
  return index;
}

function copyLong(source: Buffer, start: number, target: Buffer, at: number, size: number): void {
  if (size === source.length) {
    target.set(source, at);
  } else if (source.length > ON_HEAP_SIZE && target.length <= ON_HEAP_SIZE) {
    // C++ would move a small target out of V8's heap, as `buffer` would a small source.
    target.set(new Uint8Array(source.buffer, source.byteOffset + start, size), at);
  } else if (start < 2 ** 20 && size < 2 ** 10 && at < 2 ** 30) {
    copySmall(source, target, at, (start << 10) | size);
  } else {
    copyRange(source, target, at, start, start + size);
  }
}

function boundOr(fallback: number, value: number | undefined, name: string, max: number): number {
  if (value === undefined) return fallback;
  validateInteger(value, name, 0, max);
  return value;
}

function patternOf(text: string, encoding: unknown): Uint8Array | number | string {
  const id = encodingId(encoding);
  if (id === undefined) {
    validateString(encoding, 'encoding');
    throw unknownEncoding(encoding);
  }
  if (text === '') return 0;
  if (id !== UTF8 || text.length > LONGEST_SHORT_TEXT) return allocateText(text, id);
  return text.length === 1 && text.charCodeAt(0) < 0x80 ? text.charCodeAt(0) : text;
}

export function fill<T extends Uint8Array>(
  bytes: T,
  value: unknown,
  offset?: unknown,
  end?: unknown,
  encoding?: unknown,
) {
  let pattern = value;
  if (typeof value === 'string') {
    if (offset === undefined || typeof offset === 'string') pattern = patternOf(value, offset);
    else pattern = patternOf(value, typeof end === 'string' ? end : encoding);
    if (typeof offset === 'string') offset = undefined;
    if (typeof end === 'string') end = undefined;
  }
  const length = bytes.length;
  const start = boundOr(0, offset as number, 'offset', kMaxLength);
  const stop = offset === undefined ? length : boundOr(length, end as number, 'end', length);
  if (offset !== undefined && start >= stop) return bytes;
  if (stop > bytes.byteLength) throw outOfBounds();
  if (typeof pattern === 'string') {
    fillWithText(bytes, pattern, start === 0 ? undefined : start, unlessWhole(bytes, stop));
  } else if (!ArrayBuffer.isView(pattern)) {
    fillWithNumber.call(bytes, pattern as number, start, stop);
  } else if (pattern.byteLength > 0) {
    fillWithPattern(bytes, pattern, start, stop);
  } else if (start < stop) {
    throw invalidArgValue('value', value);
  }
  return bytes;
}

/** Most arrays that differ do so early. */
export function order(left: Uint8Array, right: Uint8Array): -1 | 0 | 1 {
  const common = Math.min(left.length, right.length);
  const looked = common <= 2 * MOST_BY_HAND ? common : 2;
  for (let i = 0; i < looked; i++) {
    if (left[i] !== right[i]) return (left[i] as number) < (right[i] as number) ? -1 : 1;
  }
  return looked === left.length && looked === right.length ? 0 : compareBytes(left, right);
}

function relativeIndex(value: unknown, length: number): number {
  const index = toInteger(value);
  return index < 0 ? Math.max(index + length, 0) : Math.min(index, length);
}

function swapped<T extends Uint8Array>(bytes: T, width: number, swap: (bytes: T) => void): T {
  if (bytes.length % width !== 0) {
    throw codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${width * 8}-bits`);
  }
  if (bytes.length <= 2 * MOST_BY_HAND) swapShort(bytes, width);
  else swap(bytes);
  return bytes;
}

export const byteMethods = {
  copy(this: Uint8Array, target: Uint8Array, targetStart?: number, sourceStart?: number, sourceEnd?: number): number {
    if (!ArrayBuffer.isView(this)) throw invalidArgType('source', ['Buffer', 'Uint8Array'], this);
    if (!ArrayBuffer.isView(target)) throw invalidArgType('target', ['Buffer', 'Uint8Array'], target);
    const length = this.byteLength;
    const at = targetStart === undefined ? 0 : copyIndex(targetStart, 'targetStart');
    const start = sourceStart === undefined ? 0 : wholeOrZero(sourceStart);
    if (start < 0 || start > length) throw outOfRange('sourceStart', `>= 0 && <= ${length}`, start);
    const end = sourceEnd === undefined ? length : copyIndex(sourceEnd, 'sourceEnd');
    const size = Math.min(Math.min(end, length) - start, target.byteLength - at);
    if (size <= 0) return 0;
    if (!(this instanceof FastBuffer && target instanceof FastBuffer)) return copyRange(this, target, at, start, end);
    if (size <= 2 * MOST_BY_HAND) copyShort(this, start, target, at, size);
    else copyLong(this, start, target, at, size);
    return size;
  },

  equals(this: Uint8Array, otherBuffer: Uint8Array): boolean {
    validateByteArray(otherBuffer, 'otherBuffer');
    if (this === otherBuffer) return true;
    return this.byteLength === otherBuffer.byteLength && order(this, otherBuffer) === 0;
  },

  compare(
    this: Uint8Array,
    target: Uint8Array,
    targetStart?: number,
    targetEnd?: number,
    sourceStart?: number,
    sourceEnd?: number,
  ): -1 | 0 | 1 {
    validateByteArray(target, 'target');
    if (arguments.length === 1) return order(this, target);
    const targetFrom = boundOr(0, targetStart, 'targetStart', kMaxLength);
    const targetTo = boundOr(target.length, targetEnd, 'targetEnd', target.length);
    const from = boundOr(0, sourceStart, 'sourceStart', kMaxLength);
    const to = boundOr(this.length, sourceEnd, 'sourceEnd', this.length);
    return compareRanges(this, from, to, target, targetFrom, targetTo);
  },

  fill(this: Uint8Array, value: unknown, offset?: unknown, end?: unknown, encoding?: unknown): Uint8Array {
    return fill(this, value, offset, end, encoding);
  },

  subarray(this: Uint8Array, start?: number, end?: number): Buffer {
    const length = this.length;
    const from = start === undefined ? 0 : relativeIndex(start, length);
    const to = end === undefined ? length : relativeIndex(end, length);
    return new FastBuffer(this.buffer, this.byteOffset + from, to > from ? to - from : 0);
  },

  slice(this: Uint8Array, start?: number, end?: number): Uint8Array {
    return this.subarray(start, end);
  },

  toJSON(this: Uint8Array): { type: 'Buffer'; data: number[] } {
    const data = new Array<number>(this.length);
    for (let i = 0; i < data.length; i++) data[i] = this[i] as number;
    return { type: 'Buffer', data };
  },

  swap16(this: Uint8Array): Uint8Array {
    return swapped(this, 2, swap16);
  },
  swap32(this: Uint8Array): Uint8Array {
    return swapped(this, 4, swap32);
  },
  swap64(this: Uint8Array): Uint8Array {
    return swapped(this, 8, swap64);
  },
};
