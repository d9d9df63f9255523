// The arguments that many fs functions share: paths, descriptors, flags, times and encodings.
import { codedError, invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { type AbortSignalLike, validateAbortSignal, validateInt32 } from '../../engine/validate.ts';
import { Buffer, FastBuffer } from '../buffer/buffer.ts';
import { type BufferEncoding, encodingId, UTF8 } from '../buffer/encodings.ts';
import { isURL } from '../url/is_url.ts';
import { constants } from './constants.ts';

const fileUrl = lazy(() => import('../url/file_url.ts'));
const posix = lazy(() => import('../path/posix.ts'));
const types = lazy(() => import('../util/types.ts'));

export type Path = string | Uint8Array;
export type Options = Readonly<Record<string, unknown>>;

// As the enums Follow and Form in C++.
export const noFollow = 0;
export const follow = 1;
export const asString = 0;
export const asBytes = 1;

export function toPath(value: unknown, name = 'path'): Path {
  if (typeof value === 'string') {
    if (!value.includes('\0')) return value;
  } else if (value instanceof Uint8Array || (ArrayBuffer.isView(value) && types().isUint8Array(value))) {
    if (!Uint8Array.prototype.includes.call(value, 0)) return value as Uint8Array;
  } else {
    if (isURL(value)) return toPath(fileUrl().fileURLToPath(value), name);
    throw invalidArgType(name, ['string', 'Buffer', 'URL'], value);
  }
  throw invalidArgValue(name, value, 'must be a string, Uint8Array, or URL without null bytes');
}

export function pathText(path: Path, encoding: BufferEncoding = 'utf8'): string {
  return typeof path === 'string' ? path : Buffer.from(path).toString(encoding);
}

/** As path.join, but bytes that are not UTF-8 survive. */
export function joinPath(directory: Path, name: Path): Path {
  if (typeof directory === 'string' && typeof name === 'string') return posix().join(directory, name);
  const [head, tail] = [directory, name].map((part) => Buffer.from(part).toString('latin1')) as [string, string];
  return Buffer.from(posix().join(head, tail), 'latin1');
}

export function absolutePath(path: Path): Path {
  if (typeof path === 'string') return posix().resolve(path);
  return joinPath(path[0] === 0x2f ? '/' : posix().resolve(), path);
}

export function toDescriptor(value: unknown): number {
  if (typeof value === 'number' && (value & 0x7fffffff) === value) return value | 0;
  validateInt32(value, 'fd', 0);
  return value;
}

export function toFile(value: unknown): Path | number {
  return typeof value === 'number' && (value | 0) === value ? toDescriptor(value) : toPath(value);
}

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
const flagsByName = new Map<unknown, number>();
for (const [letter, base, modifiers] of [
  ['r', O_RDONLY, { s: O_SYNC }],
  ['w', O_WRONLY | O_CREAT | O_TRUNC, { x: O_EXCL }],
  ['a', O_WRONLY | O_CREAT | O_APPEND, { s: O_SYNC, x: O_EXCL }],
] as const) {
  for (const [modifier, extra] of Object.entries({ '': 0, ...modifiers })) {
    for (const name of [letter + modifier, modifier + letter]) {
      flagsByName.set(name, base | extra).set(`${name}+`, (base & ~O_WRONLY) | O_RDWR | extra);
    }
  }
}

export function toFlags(value: unknown): number {
  if (value === undefined || value === null) return O_RDONLY;
  if (typeof value === 'number') {
    validateInt32(value, 'flags');
    return value;
  }
  const flags = flagsByName.get(value);
  if (flags === undefined) throw invalidArgValue('flags', value);
  return flags;
}

/** The three bits of access() and copyFile(). */
export function toModeBits(value: unknown): number {
  if (value === undefined || value === null) return 0;
  if (typeof value !== 'number') {
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'mode must be int32 or null/undefined');
  }
  if (value > -1 && value < 8) return value | 0;
  throw codedError(
    RangeError,
    'ERR_OUT_OF_RANGE',
    `mode is out of range${Number.isFinite(value) ? ': >= 0 && <= 7' : ''}`,
  );
}

/** Seconds since the epoch. A negative number means now. */
export function toUnixTimestamp(time: unknown, name = 'time'): number {
  if (typeof time === 'string' && !Number.isNaN(Number(time))) return Number(time);
  if (typeof time === 'number' && Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (types().isDate(time)) return Date.prototype.getTime.call(time) / 1000;
  throw invalidArgType(name, ['Date', 'Time in seconds'], time);
}

export interface EncodingOptions extends Options {
  readonly encoding?: BufferEncoding | 'buffer' | null;
  readonly signal?: AbortSignalLike;
}
const noOptions: EncodingOptions = {};

/** Options that may also be given as just an encoding. */
export function toOptions(value: unknown): EncodingOptions {
  if (value === undefined || value === null || typeof value === 'function') return noOptions;
  if (typeof value !== 'string' && typeof value !== 'object')
    throw invalidArgType('options', ['string', 'object'], value);
  const options = (typeof value === 'string' ? { encoding: value } : value) as EncodingOptions;
  const { encoding, signal } = options;
  if (encoding && encoding !== 'buffer' && encodingId(encoding) === undefined) {
    throw invalidArgValue('encoding', encoding, 'is invalid encoding');
  }
  validateAbortSignal(signal, 'options.signal');
  return options;
}

export type NameEncoding = EncodingOptions['encoding'];
export type Name = string | Buffer;

/** What to ask C++ for. It decodes only UTF-8, the usual case. */
export function formFor(encoding: NameEncoding): number {
  return !encoding || encodingId(encoding) === UTF8 ? asString : asBytes;
}

export function encodeBytes(bytes: Buffer, encoding: NameEncoding): Name {
  return encoding === 'buffer' ? bytes : bytes.toString(encoding || 'utf8');
}

export function toName(raw: string | ArrayBuffer, encoding: NameEncoding): Name {
  return typeof raw === 'string' ? raw : encodeBytes(new FastBuffer(raw), encoding);
}

export function checkData(data: unknown, name: string): asserts data is string | ArrayBufferView {
  if (typeof data === 'string' || ArrayBuffer.isView(data)) return;
  throw invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}
