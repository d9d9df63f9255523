// Where Buffers get their memory. An ArrayBuffer costs far more than a view of one, so small Buffers are
// cut from a shared pool. The first pool is made on first use, and so stays out of the snapshot.
import { hasFlag } from '../../engine/options.ts';
import { markAsUntransferable } from '../v8/untransferable.ts';
import { allocate, encodedSize, encodeIntoPool, encodeWhole, paddingToAlign, renewPool } from './buffer_binding.js';
import type { Buffer } from './buffer_type.ts';
import { LATIN1, UTF8, UTF16LE } from './encodings.ts';
import { FastBuffer } from './fast_buffer.ts';
import { MOST_BY_HAND, writeAscii } from './short_bytes.ts';

export const DEFAULT_POOL_SIZE = 64 * 1024;
// V8 keeps arrays up to this size inside its heap, where they are cheap and always zeroed.
export const ON_HEAP_SIZE = 64;
const CACHE_LINE = 64;
// Offsets in the pool are worked out in 32 bits.
const LARGEST_POOL = 2 ** 30;

let settings = { poolSize: DEFAULT_POOL_SIZE };
let zeroFill: boolean | undefined;
const pool = {
  memory: undefined as unknown as ArrayBuffer,
  bytes: undefined as unknown as Uint8Array,
  size: 0,
  used: 0,
};

/** Programs may assign to Buffer.poolSize. */
export function readPoolSizeFrom(owner: { poolSize: number }): void {
  settings = owner;
}

function mustZero(): boolean {
  return (zeroFill ??= hasFlag('--zero-fill-buffers'));
}

function allocateMemory(size: number): ArrayBuffer {
  return allocate(size, mustZero());
}

function isPoolable(size: number): boolean {
  return size < settings.poolSize >>> 1 && size < LARGEST_POOL;
}

function replacePool(): void {
  const size = Math.min(settings.poolSize >>> 0, LARGEST_POOL) + CACHE_LINE;
  pool.memory = renewPool(size, mustZero());
  markAsUntransferable(pool.memory);
  pool.bytes = new FastBuffer(pool.memory);
  pool.size = size;
  pool.used = 0;
}

/** Each Buffer starts at a multiple of 8, so that a program can lay any typed array over it. */
function takeFromPool(size: number): Buffer {
  const start = pool.used;
  pool.used = (start + size + 7) & ~7;
  return new FastBuffer(pool.memory, start, size);
}

/** Uninitialised, with an ArrayBuffer of its own. */
export function allocateUnpooled(size: number): Buffer {
  return size <= ON_HEAP_SIZE ? new FastBuffer(size) : new FastBuffer(allocateMemory(size));
}

/** The same, for web APIs, which give no Buffers. */
export function allocatePlain(size: number): Uint8Array<ArrayBuffer> {
  return size <= ON_HEAP_SIZE ? new Uint8Array(size) : new Uint8Array(allocateMemory(size));
}

/** The constructor is as quick, but only the binding can have dead Buffers collected while their memory is warm. */
export function allocateZeroed(size: number): Buffer {
  return size < 2 ** 12 || size > 2 ** 24 ? new FastBuffer(size) : new FastBuffer(allocate(size, true));
}

/** Uninitialised. */
export function allocatePooled(size: number): Buffer {
  if (size === 0 || !isPoolable(size)) return allocateUnpooled(size);
  if (size > pool.size - pool.used) replacePool();
  return takeFromPool(size);
}

/** Uninitialised, at an address that is a multiple of `alignment`. */
export function allocateAligned(size: number, alignment: number, mayPool: boolean): Buffer {
  if (size === 0) return new FastBuffer();
  if (mayPool && alignment <= CACHE_LINE && isPoolable(size)) {
    if (size + alignment > pool.size - pool.used) replacePool();
    pool.used += paddingToAlign(pool.memory, pool.used, alignment); // whole words: the pool's memory is aligned
    return takeFromPool(size);
  }
  const memory = allocateMemory(size + alignment);
  return new FastBuffer(memory, paddingToAlign(memory, 0, alignment), size);
}

export function allocateCopy(source: ArrayLike<number>): Buffer {
  const copy = allocatePooled(source.length);
  copy.set(source);
  return copy;
}

export function allocateText(text: string, encoding: number): Buffer {
  // If the worst case fits, one call both converts and measures.
  let room = text.length * (encoding === UTF8 ? 3 : encoding === UTF16LE ? 2 : 1);
  if (room === 0) return new FastBuffer();
  if (room > pool.size - pool.used || !isPoolable(room)) {
    // A long text is not worth measuring twice.
    if (isPoolable(text.length >>> 1)) room = encodedSize(text, encoding);
    if (!isPoolable(room)) return new FastBuffer(encodeWhole(text, encoding));
    if (room >= pool.size - pool.used) replacePool();
    if (encoding === UTF8 && room === text.length) encoding = LATIN1; // all ASCII, and so only to be copied
  }
  if (encoding === UTF8 && text.length <= MOST_BY_HAND / 2 && writeAscii(pool.bytes, pool.used, text))
    return takeFromPool(text.length);
  return takeFromPool(encodeIntoPool(text, pool.used + encoding));
}
