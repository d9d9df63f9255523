// A response's body as it arrives. It is a plain list of chunks until the program chooses: to have all of it, which
// needs no stream, or to read it through one. Until then, and behind a slow reader, the sender is made to wait.
import type { AbortSignalLike } from '../../engine/validate.ts';
import { allocateUnpooled } from '../buffer/allocation.ts';
import type { ByteCore } from '../webstream/byte_core.ts';

export interface Upstream {
  resume(): void;
  abort(): void;
}

/** Where a body's bytes go: an IncomingBody, or a decoder in front of one. */
export interface Sink {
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
// Below this a copy is cheaper than looking at `buffer`, which moves a small array out of V8's heap.
const largestOnHeap = 64;

/** A plain Uint8Array that fills its own buffer, from bytes that nobody else will use. */
export function ownBytes(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  if (bytes.length <= largestOnHeap || bytes.length !== bytes.buffer.byteLength) return new Uint8Array(bytes);
  return new Uint8Array(bytes.buffer as ArrayBuffer);
}

export function joined(chunks: readonly Uint8Array[], size: number): Uint8Array {
  const whole = allocateUnpooled(size);
  let filled = 0;
  for (const chunk of chunks) {
    whole.set(chunk, filled);
    filled += chunk.length;
  }
  // A program can shrink a chunk that it has handed over.
  return filled < size ? whole.fill(0, filled) : whole;
}

let abandoned: FinalizationRegistry<() => void> | undefined;

export class IncomingBody implements Sink {
  upstream: Upstream | undefined = undefined;
  /** What the program reaches this through. If it is collected unread, the connection is given up. */
  holder: object | undefined = undefined;
  /** Asked at each read, as nothing listens to it once the last byte has arrived. */
  readonly #signal: AbortSignalLike | undefined;
  #chunks: Uint8Array[] = [];
  #size = 0;
  #state: 'open' | 'ended' | 'failed' = 'open';
  #error: unknown = undefined;
  #collector: Collector | undefined = undefined;
  #core: ByteCore | undefined = undefined;

  constructor(signal: AbortSignalLike | undefined) {
    this.#signal = signal;
  }

  push(chunk: Uint8Array): boolean {
    if (this.#state !== 'open' || chunk.length === 0) return true;
    if (this.#size === 0) this.#chunks = [chunk];
    else this.#chunks.push(chunk);
    this.#size += chunk.length;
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
    const whole = chunks.length === 1 ? (chunks[0] as Uint8Array) : joined(chunks, this.#size);
    chunks.length = this.#size = 0;
    return whole;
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
    this.#chunks = [];
    this.#size = 0;
    for (const chunk of chunks) core.adopt(ownBytes(chunk));
    if (this.#state === 'ended') core.closeAndRespond();
    else this.upstream?.resume();
  }

  cancel(): void {
    this.#state = 'failed';
    this.#chunks.length = this.#size = 0;
    this.upstream?.abort();
    this.upstream = undefined;
  }
}
