// Blob: an immutable list of parts (blob_parts.ts), with a media type.
import { invalidArgType, invalidArgValue, invalidState, invalidThis } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { cloneMethod, inspectCustom } from '../../engine/symbols.ts';
import { defineInterface, showFields } from '../events/web_interface.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import type { Description } from '../v8/clone_protocol.ts';
import {
  type BlobSource,
  decodeText,
  isInMemory,
  joinParts,
  type Part,
  partOfCopy,
  partOfText,
  readParts,
  sliceParts,
  textOfParts,
} from './blob_parts.ts';
import { bytesOf } from './fast_buffer.ts';

const streams = lazy(() => import('./blob_stream.ts'));
const bodyStreams = lazy(() => import('../fetch/body_streams.ts'));

export interface BlobOptions {
  type?: string;
  endings?: 'transparent' | 'native';
}

const noSources: readonly unknown[] = [];

export function blobType(type: unknown): string {
  const text = `${type}`;
  return text === '' || /[^\x20-\x7e]/.test(text) ? '' : text.toLowerCase();
}

/** Web IDL's [Clamp] conversion, which rounds a half to even, then counted from the end if negative. */
function sliceIndex(value: unknown, size: number): number {
  const number = +(value as number) || 0;
  const index = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
}

const toBlobPart = (source: unknown): unknown =>
  typeof source === 'object' && (ArrayBuffer.isView(source) || isBlob(source) || isAnyArrayBuffer(source))
    ? source
    : `${source}`;

function usesNativeEndings(options: BlobOptions): boolean {
  if (Object(options) !== options) throw invalidArgType('options', 'a dictionary', options);
  const { endings: given = 'transparent' } = options;
  const endings = `${given}`;
  if (endings !== 'transparent' && endings !== 'native') throw invalidArgValue('options.endings', endings);
  return endings === 'native';
}

export let isBlob: (value: unknown) => value is Blob;
let assemble: (parts: readonly Part[], type: string) => Blob;
/** A copy of the bytes, unless they are in a file or the Blob is of a class that streams them in its own way. */
export let bytesInMemory: (blob: Blob) => Uint8Array | undefined;

export class Blob {
  readonly #parts: Part[] = [];
  /** Where each part ends. */
  readonly #ends: number[] = [];
  #size = 0;
  #type = '';
  #isInMemory = true;

  static {
    isBlob = (value): value is Blob => typeof value === 'object' && value !== null && #parts in value;
    assemble = (parts, type) => {
      const blob = new Blob();
      for (const part of parts) blob.#append(part);
      blob.#type = type;
      return blob;
    };
    const { stream } = Blob.prototype;
    bytesInMemory = (blob) =>
      blob.#isInMemory && blob.stream === stream ? joinParts(blob.#parts, blob.#size) : undefined;
  }

  constructor(sources: Iterable<unknown> = noSources, options: BlobOptions | null = null) {
    if (sources === noSources && options === null) return;
    if (Object(sources) !== sources || typeof sources[Symbol.iterator] !== 'function') {
      throw Object.assign(new TypeError('Value cannot be converted to sequence.'), { code: 'ERR_INVALID_ARG_TYPE' });
    }
    // The conversions may run the program's code, so they all come before any bytes are copied.
    const items: unknown[] = [];
    for (const source of sources) items.push(toBlobPart(source));
    const isNative = options !== null && usesNativeEndings(options);
    const type = options?.type;
    if (type !== undefined) this.#type = blobType(type);
    for (const item of items) {
      if (typeof item === 'string') this.#append(partOfText(isNative ? item.replace(/\r\n?/g, '\n') : item));
      else if (isBlob(item)) for (const part of item.#parts) this.#append(part);
      else this.#append(partOfCopy(bytesOf(item as ArrayBufferView)));
    }
  }

  #append(part: Part): void {
    if (part.end <= part.start) return;
    this.#size += part.end - part.start;
    this.#parts.push(part);
    this.#ends.push(this.#size);
    this.#isInMemory &&= isInMemory(part);
  }

  get type(): string {
    return checked(this).#type;
  }

  get size(): number {
    return checked(this).#size;
  }

  slice(start: number = 0, end: number | undefined = undefined, contentType = ''): Blob {
    const size = checked(this).#size;
    const from = sliceIndex(start, size);
    const to = end === undefined ? size : sliceIndex(end, size);
    return assemble(sliceParts(this.#parts, this.#ends, from, to), blobType(contentType));
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    if (checked(this).#isInMemory) return joinParts(this.#parts, this.#size).buffer;
    return (await readParts(this.#parts, this.#size)).buffer;
  }

  async text(): Promise<string> {
    if (checked(this).#isInMemory) return textOfParts(this.#parts as Part<never>[], this.#size);
    return decodeText(await readParts(this.#parts, this.#size));
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return checked(this).#isInMemory ? joinParts(this.#parts, this.#size) : await readParts(this.#parts, this.#size);
  }

  stream() {
    return streams().streamOfParts(checked(this).#parts);
  }

  textStream() {
    const { take, textStreamOf } = bodyStreams();
    return textStreamOf(take(streams().streamOfParts(checked(this).#parts)));
  }

  [cloneMethod](): Description {
    if (!this.#isInMemory) throw invalidState('File-backed Blobs are not cloneable', TypeError);
    return ['Blob', [this.#parts.map((part) => joinParts([part], part.end - part.start)), this.#type]];
  }

  [inspectCustom](depth: number, options: object): unknown {
    if (depth < 0) return '[Blob]';
    return showFields(Blob.prototype, { size: this.size, type: this.type }, depth, options);
  }
}
defineInterface(Blob);

function checked(blob: unknown): Blob {
  if (!isBlob(blob)) throw invalidThis('Blob');
  return blob;
}

/** A Blob over bytes that nobody will change, or that are read on demand. */
export function blobFromSource(source: Uint8Array | BlobSource, size: number, type: string): Blob {
  return assemble([{ source, start: 0, end: size }], type);
}

export function reviveBlob([pieces, type]: [Uint8Array[], string]): Blob {
  return assemble(
    pieces.map((source) => ({ source, start: 0, end: source.length })),
    type,
  );
}
