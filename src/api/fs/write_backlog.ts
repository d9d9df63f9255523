// What a Utf8Stream has yet to write, gathered into batches that each make one write.
import { Buffer } from '../buffer/buffer.ts';

export type Chunk = string | Buffer;

export class WriteBacklog {
  readonly #batchLimit: number;
  readonly #batches: Chunk[][] = [];
  #lastBatchLength = 0;
  /** In characters for strings, and in bytes for buffers. */
  length = 0;

  constructor(batchLimit: number) {
    this.#batchLimit = batchLimit;
  }

  add(chunk: Chunk): void {
    const last = this.#batches.at(-1);
    if (last && this.#lastBatchLength + chunk.length <= this.#batchLimit) {
      last.push(chunk);
      this.#lastBatchLength += chunk.length;
    } else {
      this.#batches.push([chunk]);
      this.#lastBatchLength = chunk.length;
    }
    this.length += chunk.length;
  }

  take(): Chunk {
    const batch = this.#batches.shift() ?? [''];
    const chunk = typeof batch[0] === 'string' ? batch.join('') : Buffer.concat(batch as Buffer[]);
    this.length -= chunk.length;
    return chunk;
  }

  /** Returns to the front what a write of `chunk` left, after `written` bytes. */
  putBack(chunk: Chunk, written: number): void {
    if (written >= Buffer.byteLength(chunk)) return;
    // As bytes if the cut falls inside a character.
    const bytes = Buffer.from(chunk).subarray(written);
    const isWhole = typeof chunk === 'string' && ((bytes[0] as number) & 0xc0) !== 0x80;
    const rest = isWhole ? bytes.toString() : bytes;
    if (this.#batches.unshift([rest]) === 1) this.#lastBatchLength = Number.POSITIVE_INFINITY;
    this.length += rest.length;
  }
}
