// toString() and write(), and the undocumented pair for each encoding (utf8Slice, utf8Write) that packages call.
import { codedError } from '../../engine/errors.ts';
import { validateInteger } from '../../engine/validate.ts';
import { decode, decodeWhole, encodeInto, writeUtf8 } from './buffer_binding.js';
import { ASCII, BASE64, BASE64URL, HEX, LATIN1, requireEncodingId, UTF8, UTF16LE } from './encodings.ts';
import { outOfBounds } from './fast_buffer.ts';
import { MOST_BY_HAND, writeAscii } from './short_bytes.ts';

/** The whole part of anything, with 0 for what is no number. */
export function toInteger(value: unknown): number {
  return Math.trunc(value as number) || 0;
}

/** The end of a range, as a binding reads it most quickly. */
export function unlessWhole(bytes: Uint8Array, end: number): number | undefined {
  return end === bytes.byteLength ? undefined : end;
}

function toText(this: Uint8Array, encoding?: string, start?: number, end?: number): string {
  const length = this.length;
  const from = start === undefined ? 0 : Math.max(toInteger(start), 0);
  const to = end === undefined ? length : Math.min(toInteger(end), length);
  if (to <= from) return '';
  const id = encoding === undefined || encoding === 'utf8' ? undefined : requireEncodingId(encoding);
  return to - from === length ? decodeWhole(this, id) : decode(this, id, from, to);
}

function writeText(bytes: Uint8Array, text: unknown, encoding: number, start: number, end: number): number {
  if (typeof text !== 'string') throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'argument must be a string');
  const length = text.length;
  const keepsAscii = encoding === UTF8 || encoding === LATIN1 || encoding === ASCII;
  if (keepsAscii && length <= 2 * MOST_BY_HAND && length <= end - start && writeAscii(bytes, start, text))
    return length;
  if (encoding !== UTF8) return encodeInto(bytes, text, encoding, start, end);
  return writeUtf8(bytes, text, start || undefined, unlessWhole(bytes, end));
}

function write(this: Uint8Array, text: string, offset?: number | string, length?: number | string, encoding?: string) {
  const size = this.length;
  if (offset === undefined) return writeText(this, text, UTF8, 0, size);
  if (typeof offset === 'string' && length === undefined) {
    return writeText(this, text, offset ? requireEncodingId(offset) : UTF8, 0, size);
  }
  validateInteger(offset, 'offset', 0, size);
  let end = size;
  if (typeof length === 'string') {
    encoding = length;
  } else if (length !== undefined) {
    validateInteger(length, 'length', 0, size);
    end = Math.min(offset + length, size);
  }
  return writeText(this, text, encoding ? requireEncodingId(encoding) : UTF8, offset, end);
}

function indexError(): Error {
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', 'Index out of range');
}

function slicer(encoding: number) {
  return function (this: Uint8Array, start?: number, end?: number): string {
    const from = toInteger(start);
    const to = end === undefined ? this.length : toInteger(end);
    if (from < 0 || to < 0 || (from < to && to > this.length)) throw indexError();
    return from < to ? decode(this, encoding, from, to) : '';
  };
}

function writer(encoding: number) {
  // Node refuses too great a length for these, and clamps it for the rest.
  const strict = encoding === UTF8 || encoding === LATIN1 || encoding === ASCII;
  return function (this: Uint8Array, text: string, offset?: number, length?: number): number {
    const start = toInteger(offset);
    const room = this.length - start;
    const limit = length === undefined ? room : toInteger(length);
    if (room < 0 || (strict && start < 0)) throw outOfBounds('offset');
    if (strict && (limit < 0 || limit > room)) throw outOfBounds('length');
    if (start < 0 || limit < 0) throw indexError();
    return writeText(this, text, encoding, start, start + Math.min(limit, room));
  };
}

Object.defineProperty(toText, 'name', { value: 'toString' });

export const textMethods = { toString: toText, toLocaleString: toText, write };

export const perEncodingMethods = {
  asciiSlice: slicer(ASCII),
  base64Slice: slicer(BASE64),
  base64urlSlice: slicer(BASE64URL),
  latin1Slice: slicer(LATIN1),
  hexSlice: slicer(HEX),
  ucs2Slice: slicer(UTF16LE),
  utf8Slice: slicer(UTF8),
  asciiWrite: writer(ASCII),
  base64Write: writer(BASE64),
  base64urlWrite: writer(BASE64URL),
  latin1Write: writer(LATIN1),
  hexWrite: writer(HEX),
  ucs2Write: writer(UTF16LE),
  utf8Write: writer(UTF8),
};
