// Blob: a list of immutable parts, which slices and other Blobs share without copying.
import { codedError, invalidArgType, invalidArgValue, invalidState, invalidThis } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { cloneMethod, inspectCustom } from '../../engine/symbols.ts';
import { TextDecoder } from '../encoding/text_decoder.ts';
import { encodeUtf8 } from '../encoding/text_encoder.ts';
import { defineInterface, showFields } from '../encoding/web_interface.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import type { Description } from '../v8/clone_protocol.ts';
import { bytesOf } from './fast_buffer.ts';

const streams = lazy(() => import('../webstream/readable_stream.ts'));

/** Bytes that are fetched when they are wanted, such as a file's. */
export interface BlobSource {
  /** Gives exactly the bytes from `start` to `end`, in an array that the Blob's reader may keep. */
  read(start: number, end: number): Promise<Uint8Array>;
}

interface Part {
  source: Uint8Array | BlobSource;
  start: number;
  end: number;
}

export interface BlobOptions {
  type?: string;
  endings?: 'transparent' | 'native';
}

const STREAM_CHUNK_SIZE = 64 * 1024;

function mediaType(type: unknown): string {
  const text = `${type}`;
  return /[^\x20-\x7e]/.test(text) ? '' : text.toLowerCase();
}

/** Web IDL's [Clamp] conversion, which rounds a half to even, then counted from the end if negative. */
function sliceIndex(value: unknown, size: number): number {
  const number = +(value as number) || 0;
  const index = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
}

async function readWhole(parts: readonly Part[], size: number): Promise<Uint8Array<ArrayBuffer>> {
  const whole = new Uint8Array(size);
  let filled = 0;
  for (const { source, start, end } of parts) {
    whole.set(source instanceof Uint8Array ? source.subarray(start, end) : await source.read(start, end), filled);
    filled += end - start;
  }
  return whole;
}

/** Each chunk is the reader's own. */
async function* readChunks(parts: readonly Part[]): AsyncGenerator<Uint8Array, void> {
  for (const { source, start, end } of parts) {
    for (let from = start; from < end; from += STREAM_CHUNK_SIZE) {
      const to = Math.min(from + STREAM_CHUNK_SIZE, end);
      yield source instanceof Uint8Array ? source.slice(from, to) : new Uint8Array(await source.read(from, to));
    }
  }
}

async function* readText(parts: readonly Part[]): AsyncGenerator<string, void> {
  const decoder = new TextDecoder();
  for await (const chunk of readChunks(parts)) {
    const text = decoder.decode(chunk, { stream: true });
    if (text !== '') yield text;
  }
  const rest = decoder.decode();
  if (rest !== '') yield rest;
}

interface Controller {
  enqueue(chunk: unknown): void;
  close(): void;
  byobRequest?: { respond(count: number): void } | null;
}

function streamOf(chunks: AsyncGenerator<unknown, void>, type?: 'bytes') {
  let cancelled = false;
  const source = {
    type,
    async pull(controller: Controller) {
      const { done, value } = await chunks.next();
      if (cancelled) return;
      if (!done) return controller.enqueue(value);
      controller.close();
      controller.byobRequest?.respond(0);
    },
    cancel() {
      cancelled = true;
    },
  };
  return new (streams().ReadableStream)(source as never, { highWaterMark: 0 });
}

export let isBlob: (value: unknown) => value is Blob;
let assemble: (parts: Part[], type: string) => Blob;

export class Blob {
  #parts: Part[] = [];
  #size = 0;
  #type = '';

  static {
    isBlob = (value): value is Blob => typeof value === 'object' && value !== null && #parts in value;
    assemble = (parts, type) => {
      const blob = new Blob();
      for (const part of parts) blob.#append(part);
      blob.#type = type;
      return blob;
    };
  }

  constructor(sources: Iterable<unknown> = [], options: BlobOptions | null = null) {
    if (Object(sources) !== sources || typeof sources[Symbol.iterator] !== 'function') {
      throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Value cannot be converted to sequence.');
    }
    const isBinary = (source: unknown) => ArrayBuffer.isView(source) || isAnyArrayBuffer(source);
    const items: unknown[] = [];
    for (const source of sources) items.push(isBlob(source) || isBinary(source) ? source : `${source}`);
    if (options !== null && Object(options) !== options) throw invalidArgType('options', 'a dictionary', options);
    const { endings: givenEndings = 'transparent' } = options ?? {};
    const endings = `${givenEndings}`;
    if (endings !== 'transparent' && endings !== 'native') throw invalidArgValue('options.endings', endings);
    const { type = '' } = options ?? {};
    this.#type = mediaType(type);
    for (const item of items) {
      if (isBlob(item)) {
        for (const part of item.#parts) this.#append(part);
        continue;
      }
      const source =
        typeof item === 'string'
          ? encodeUtf8(endings === 'native' ? item.replace(/\r\n?/g, '\n') : item)
          : new Uint8Array((item as ArrayBufferView).byteLength > 0 ? bytesOf(item as ArrayBufferView) : []);
      this.#append({ source, start: 0, end: source.length });
    }
  }

  #append(part: Part): void {
    if (part.end <= part.start) return;
    this.#parts.push(part);
    this.#size += part.end - part.start;
  }

  get type(): string {
    return checked(this).#type;
  }

  get size(): number {
    return checked(this).#size;
  }

  slice(start: number = 0, end: number | undefined = undefined, contentType = ''): Blob {
    const size = checked(this).#size;
    let from = sliceIndex(start, size);
    let to = end === undefined ? size : sliceIndex(end, size);
    const parts: Part[] = [];
    for (const part of this.#parts) {
      if (to <= 0) break;
      const length = part.end - part.start;
      parts.push({
        source: part.source,
        start: part.start + Math.max(from, 0),
        end: part.start + Math.min(to, length),
      });
      from -= length;
      to -= length;
    }
    return assemble(parts, mediaType(contentType));
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await readWhole(checked(this).#parts, this.#size)).buffer;
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(await readWhole(checked(this).#parts, this.#size));
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return await readWhole(checked(this).#parts, this.#size);
  }

  stream() {
    return streamOf(readChunks(checked(this).#parts), 'bytes');
  }

  textStream() {
    return streamOf(readText(checked(this).#parts));
  }

  [cloneMethod](): Description {
    const pieces = this.#parts.map(({ source, start, end }) => {
      if (!(source instanceof Uint8Array)) throw invalidState('File-backed Blobs are not cloneable', TypeError);
      return end - start === source.buffer.byteLength ? source : source.slice(start, end);
    });
    return ['Blob', [pieces, this.#type]];
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showFields('Blob', { size: this.size, type: this.type }, depth, options);
  }
}
defineInterface(Blob);

function checked(blob: unknown): Blob {
  if (!isBlob(blob)) throw invalidThis('Blob');
  return blob;
}

/** A Blob whose bytes are read on demand, for fs.openAsBlob. */
export function blobFromSource(source: BlobSource, size: number, type: string): Blob {
  return assemble([{ source, start: 0, end: size }], type);
}

export function reviveBlob([pieces, type]: [Uint8Array[], string]): Blob {
  return assemble(
    pieces.map((source) => ({ source, start: 0, end: source.length })),
    type,
  );
}
