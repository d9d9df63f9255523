// A worker's stdout or stderr, in its parent. Unless the program asked to have it, it goes on to the
// parent's own; a stream is made only if the program looks for one.
import { Buffer } from '../../api/buffer/buffer.ts';
import type { Link } from '../../api/messaging/link.ts';
import { process } from '../../api/process/process.ts';
import { writeStdio } from '../../api/stdio/streams.ts';
import { lazy } from '../../engine/lazy.ts';
import type { ReadableWorkerStdio } from './stdio_streams.ts';

const streams = lazy(() => import('./stdio_streams.ts'));

export class WorkerOutput {
  readonly #link: Link;
  readonly #fd: 1 | 2;
  readonly #isCaptured: boolean;
  #stream: ReadableWorkerStdio | undefined;
  #hasEnded = false;

  constructor(link: Link, fd: 1 | 2, isCaptured: boolean) {
    this.#link = link;
    this.#fd = fd;
    this.#isCaptured = isCaptured;
  }

  get stream(): ReadableWorkerStdio {
    if (this.#stream !== undefined) return this.#stream;
    this.#stream = new (streams().ReadableWorkerStdio)(this.#link, this.#fd);
    if (!this.#isCaptured) this.#stream.resume();
    if (this.#hasEnded) this.end();
    return this.#stream;
  }

  take(chunk: string | Uint8Array | null, awaitsRoom: boolean): void {
    if (chunk === null) return this.end();
    if (!this.#isCaptured) this.#passOn(chunk, awaitsRoom);
    if (!this.#isCaptured && this.#stream === undefined) return;
    streams().ReadableWorkerStdio.take(this.stream, chunk, awaitsRoom && this.#isCaptured);
  }

  end(): void {
    this.#hasEnded = true;
    if (this.#stream !== undefined) streams().ReadableWorkerStdio.take(this.#stream, null, false);
  }

  #passOn(chunk: string | Uint8Array, awaitsRoom: boolean): void {
    if (!awaitsRoom && typeof chunk === 'string' && writeStdio(this.#fd, chunk)) return;
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : Buffer.from(chunk.buffer as ArrayBuffer);
    const giveRoom = awaitsRoom ? () => void this.#link.send(['room', this.#fd]) : undefined;
    (this.#fd === 1 ? process.stdout : process.stderr).write(bytes, giveRoom);
  }
}
