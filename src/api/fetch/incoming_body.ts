// A response's body as it arrives. It is a plain list of chunks until the program chooses: to have all of it, which
// needs no stream, or to read it through one. Until then, and behind a slow reader, the sender is made to wait.
import type { AbortSignalLike } from '../../engine/validate.ts';
import { allocateUnpooled } from '../buffer/allocation.ts';
import type { Buffer } from '../buffer/buffer.ts';
import type { ByteCore } from '../webstream/byte_core.ts';

export interface Upstream {
  resume(): void;
  abort(): void;
}

/** Where a body's bytes go: an IncomingBody, or a decoder in front of one. */
export interface Sink {
  /** As Exchange's. */
  roomFor?(length: number, toCome: number): Buffer | undefined;
  /** False asks for no more until the upstream is resumed. */
  push(chunk: Uint8Array): boolean;
  end(): void;
  fail(error: unknown): void;
}

export interface Collector {
  /** The bytes may be a view of more. */
  onWhole(bytes: Uint8Array): void;
  onError(error: unknown): void;
}

const mostUnread = 256 * 1024;
/** Memory for a whole body is set aside once this share has come, so that a stated length alone claims none. */
const shareBeforeReserving = 1 / 32;
// Below this a copy is cheaper than looking at `buffer`, which moves a small array out of V8's heap.
const largestOnHeap = 64;

/** A plain Uint8Array that fills its own buffer, from bytes that nobody else will use. */
export function ownBytes(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  if (bytes.length <= largestOnHeap || bytes.length !== bytes.buffer.byteLength) return new Uint8Array(bytes);
  return new Uint8Array(bytes.buffer as ArrayBuffer);
}

/** Frees large bytes that nobody else can see. The collector would be slow to, as they have lived a while. */
export function discard(bytes: Uint8Array): void {
  if (bytes.length >= mostUnread && bytes.length === bytes.buffer.byteLength) (bytes.buffer as ArrayBuffer).transfer(0);
}

function copyAll(chunks: readonly Uint8Array[], whole: Uint8Array): number {
  let filled = 0;
  for (const chunk of chunks) {
    whole.set(chunk, filled);
    filled += chunk.length;
  }
  return filled;
}

export function joined(chunks: readonly Uint8Array[], size: number): Uint8Array {
  const whole = allocateUnpooled(size);
  const filled = copyAll(chunks, whole);
  // A program can shrink a chunk that it has handed over.
  return filled < size ? whole.fill(0, filled) : whole;
}

/** Never added to. */
const noChunks: Uint8Array[] = [];
let abandoned: FinalizationRegistry<() => void> | undefined;

export class IncomingBody implements Sink {
  upstream: Upstream | undefined = undefined;
  /** What the program reaches this through. If it is collected unread, the connection is given up. */
  holder: object | undefined = undefined;
  onArrived: ((size: number) => void) | undefined = undefined;
  /** Asked at each read, as nothing listens to it once the last byte has arrived. */
  readonly #signal: AbortSignalLike | undefined;
  #chunks = noChunks;
  #size = 0;
  #totalSize = 0;
  /** Takes the place of the chunks for a collector, when the length is known. */
  #whole: Buffer | undefined = undefined;
  #state: 'open' | 'ended' | 'failed' = 'open';
  #error: unknown = undefined;
  #collector: Collector | undefined = undefined;
  #core: ByteCore | undefined = undefined;

  constructor(signal: AbortSignalLike | undefined) {
    this.#signal = signal;
  }

  roomFor(length: number, toCome: number): Buffer | undefined {
    const end = this.#size + length;
    const isWorthReserving = toCome > 0 && end >= (end + toCome) * shareBeforeReserving;
    if (this.#whole === undefined && this.#collector !== undefined && isWorthReserving) this.#reserve(end + toCome);
    if (this.#whole !== undefined) return this.#whole.subarray(this.#size, end);
    // A stream's reader gets an ArrayBuffer of its own.
    return this.#core !== undefined || toCome > 0 ? allocateUnpooled(length) : undefined;
  }

  #reserve(size: number): void {
    try {
      this.#whole = allocateUnpooled(size);
    } catch {
      return; // the collector hears of it at the end, if there is still no room
    }
    copyAll(this.#chunks, this.#whole);
    this.#chunks = noChunks;
  }

  push(chunk: Uint8Array): boolean {
    if (this.#state !== 'open' || chunk.length === 0) return true;
    if (this.#whole !== undefined) {
      if (chunk.buffer !== this.#whole.buffer) this.#whole.set(chunk, this.#size);
    } else if (this.#size === 0) {
      this.#chunks = [chunk];
    } else {
      this.#chunks.push(chunk);
    }
    this.#size += chunk.length;
    this.#totalSize += chunk.length;
    if (this.#core?.wantsChunks) this.pull();
    if (this.#collector !== undefined || this.#size < mostUnread) return true;
    if (this.holder !== undefined) this.#watch(this.holder);
    return false;
  }

  #watch(holder: object): void {
    this.holder = undefined;
    abandoned ??= new FinalizationRegistry((giveUp) => giveUp());
    abandoned.register(holder, this.#giveUp.bind(this, this.#core));
  }

  /** A stream that was made since, or its reader, may have outlived the holder. */
  #giveUp(coreThen: ByteCore | undefined): void {
    const isWanted = this.#collector !== undefined || this.#core !== coreThen || (coreThen?.lock ?? 'none') !== 'none';
    if (!isWanted) this.cancel();
  }

  #deliver(collector: Collector): void {
    try {
      collector.onWhole(this.#takeAll());
    } catch (error) {
      collector.onError(error); // too large to hold
    }
  }

  end(): void {
    if (this.#state !== 'open') return;
    this.#state = 'ended';
    this.onArrived?.(this.#totalSize);
    this.upstream = undefined;
    if (this.#collector !== undefined) this.#deliver(this.#collector);
    else if (this.#size === 0) this.#core?.closeAndRespond();
  }

  fail(error: unknown): void {
    if (this.#state === 'failed') return;
    this.cancel();
    this.#error = error;
    this.#collector?.onError(error);
    this.#core?.error(error);
  }

  #takeAll(): Uint8Array {
    const chunks = this.#chunks;
    const whole = this.#whole ?? (chunks.length === 1 ? (chunks[0] as Uint8Array) : joined(chunks, this.#size));
    this.#forget();
    return whole;
  }

  #forget(): void {
    this.#chunks = noChunks;
    this.#size = 0;
    this.#whole = undefined;
  }

  collect(collector: Collector): void {
    if (this.#signal?.aborted) this.fail(this.#signal.reason);
    if (this.#state === 'failed') return collector.onError(this.#error);
    if (this.#state === 'ended') return this.#deliver(collector);
    this.#collector = collector;
    this.upstream?.resume();
  }

  /** This must be the core's source. */
  streamInto(core: ByteCore, stream: object): void {
    this.#core = core;
    if (this.#state === 'open') this.#watch(stream);
    else if (this.#state === 'failed') core.error(this.#error);
    else if (this.#size === 0) core.close();
  }

  pull(): void {
    if (this.#signal?.aborted) return this.fail(this.#signal.reason);
    if (this.#size === 0) return;
    const core = this.#core as ByteCore;
    const chunks = this.#chunks;
    this.#forget();
    for (const chunk of chunks) core.adopt(ownBytes(chunk));
    if (this.#state === 'ended') core.closeAndRespond();
    else this.upstream?.resume();
  }

  cancel(): void {
    this.#state = 'failed';
    this.#forget();
    this.upstream?.abort();
    this.upstream = undefined;
  }
}
