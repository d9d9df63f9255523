// Random values. A call to OpenSSL's generator costs as much as a few kilobytes of its output, so small requests
// are served from a batch, and wiped from it as they go.
import { invalidArgType, outOfRange } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateBoolean, validateFunction, validateNumber, validateObject } from '../../engine/validate.ts';
import { type Buffer, FastBuffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/fast_buffer.ts';
import { isBinary, toBuffer } from './bytes.ts';
import { type Callback, later } from './forms.ts';
import type { Binary } from './handles.ts';
import { fillRandom, randomBytes as generate } from './secret_binding.js';

const BATCH_SIZE = 8192;
const MAX_FROM_BATCH = 256;
const MAX_SIZE = 2 ** 31 - 1;
const MAX_RANGE = 2 ** 48 - 1;

let batch = new Uint8Array(0);
let used = 0;

/** Where `size` unused bytes start in the batch. */
function reserve(size: number): number {
  if (used + size > batch.length) {
    if (batch.length === 0) batch = new Uint8Array(BATCH_SIZE);
    used = BATCH_SIZE;
    fillRandom(batch);
    used = 0;
  }
  used += size;
  return used - size;
}

export function fill(bytes: Uint8Array): void {
  const size = bytes.length;
  if (size > MAX_FROM_BATCH) {
    fillRandom(bytes);
    return;
  }
  const start = reserve(size);
  const source = batch;
  for (let i = 0; i < size; i++) {
    bytes[i] = source[start + i] as number;
    source[start + i] = 0;
  }
}

function checkedCount(count: unknown, name: string, elementSize: number, max: number): number {
  validateNumber(count, name);
  const bytes = count * elementSize;
  if (!(bytes >= 0 && bytes <= max)) throw outOfRange(name, `>= 0 && <= ${max}`, bytes);
  return Math.trunc(bytes);
}

export function randomBytes(size: number): Buffer;
export function randomBytes(size: number, callback: Callback<Buffer>): undefined;
export function randomBytes(size: unknown, callback?: unknown): Buffer | undefined {
  const count = checkedCount(size, 'size', 1, MAX_SIZE);
  if (callback !== undefined) return later(generate, [count], toBuffer, callback);
  if (count > MAX_FROM_BATCH) return toBuffer(generate.sync(count));
  const bytes = new FastBuffer(count);
  fill(bytes);
  return bytes;
}

/** The offset and size count elements. */
function regionOf(buffer: unknown, offset: unknown = 0, size?: unknown): Uint8Array {
  if (!isBinary(buffer)) throw invalidArgType('buf', ['ArrayBuffer', 'ArrayBufferView'], buffer);
  const elementSize = (buffer as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const bytes = bytesOf(buffer);
  const start = checkedCount(offset, 'offset', elementSize, Math.min(bytes.length, MAX_SIZE));
  const end = size === undefined ? bytes.length : start + checkedCount(size, 'size', elementSize, MAX_SIZE);
  if (end > bytes.length) throw outOfRange('size + offset', `<= ${bytes.length}`, end);
  return end - start === bytes.length ? bytes : bytes.subarray(start, end);
}

export function randomFillSync(buffer: Binary, offset: unknown = 0, size?: unknown): Binary {
  fill(regionOf(buffer, offset, size));
  return buffer;
}

export function randomFill(buffer: Binary, offset: unknown, size: unknown, callback?: unknown): void {
  if (typeof offset === 'function') return randomFill(buffer, 0, undefined, offset);
  if (typeof size === 'function') return randomFill(buffer, offset, undefined, size);
  const region = regionOf(buffer, offset, size);
  // Copied in on this thread: the program may shrink or detach its buffer meanwhile.
  const copyIn = (random: ArrayBuffer): Binary => {
    const bytes = new Uint8Array(random);
    if (region.length > 0) region.set(bytes.subarray(0, region.length));
    bytes.fill(0);
    return buffer;
  };
  later(generate, [region.length], copyIn, callback);
}

const sample = new Uint8Array(6);

function uniformBelow(range: number): number {
  // Draws past the last whole multiple of the range would favour the low values.
  const limit = 2 ** 48 - (2 ** 48 % range);
  for (;;) {
    fill(sample);
    let drawn = 0;
    for (let i = 0; i < 6; i++) drawn = drawn * 256 + (sample[i] as number);
    if (drawn < limit) return drawn % range;
  }
}

export function randomInt(first: unknown, second?: unknown, third?: unknown): number | undefined {
  const hasMin = second !== undefined && typeof second !== 'function';
  const min = (hasMin ? first : 0) as number;
  const max = (hasMin ? second : first) as number;
  const callback = hasMin ? third : second;
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw invalidArgType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw invalidArgType('max', 'a safe integer', max);
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  if (max - min > MAX_RANGE) throw outOfRange(hasMin ? 'max - min' : 'max', `<= ${MAX_RANGE}`, max - min);
  const value = min + uniformBelow(max - min);
  if (callback === undefined) return value;
  nextTick(callback as (error: undefined, value: number) => void, undefined, value);
  return undefined;
}

const uuid = new Uint8Array(16);
const uuidText = new FastBuffer(36).fill(0x2d);
const digitPositions = Uint8Array.of(0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34);

function drawUuid(options: unknown): void {
  let disableEntropyCache: unknown = false;
  if (options !== undefined) {
    validateObject(options, 'options');
    ({ disableEntropyCache = false } = options as { disableEntropyCache?: unknown });
    validateBoolean(disableEntropyCache, 'options.disableEntropyCache');
  }
  if (disableEntropyCache) fillRandom(uuid);
  else fill(uuid);
}

/** RFC 9562, section 4. */
function formatUuid(version: number): string {
  uuid[6] = ((uuid[6] as number) & 0x0f) | (version << 4);
  uuid[8] = ((uuid[8] as number) & 0x3f) | 0x80;
  for (let i = 0; i < 16; i++) {
    const byte = uuid[i] as number;
    const position = digitPositions[i] as number;
    uuidText[position] = '0123456789abcdef'.charCodeAt(byte >> 4);
    uuidText[position + 1] = '0123456789abcdef'.charCodeAt(byte & 15);
  }
  return uuidText.toString('latin1');
}

export function randomUUID(options?: unknown): string {
  drawUuid(options);
  return formatUuid(4);
}

export function randomUUIDv7(options?: unknown): string {
  drawUuid(options);
  for (let i = 5, time = Date.now(); i >= 0; i--, time = Math.floor(time / 256)) uuid[i] = time % 256;
  return formatUuid(7);
}
