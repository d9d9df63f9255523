// The two ends of a standard stream between a worker and its parent. A write is sent at once, so that a
// busy worker's output is not held back; only after 64 KB does the writer wait for the reader.
import { Buffer } from '../../api/buffer/buffer.ts';
import type { BufferEncoding } from '../../api/buffer/encodings.ts';
import type { Link } from '../../api/messaging/link.ts';
import { Readable } from '../../api/stream/readable.ts';
import { type Done, Writable } from '../../api/stream/writable.ts';
import type { StdioFd } from './protocol.ts';

const windowSize = 64 * 1024;

/** Told whenever the stream starts or stops waiting for the other thread. */
type OnWait = (isWaiting: boolean) => void;

export class WritableWorkerStdio extends Writable {
  readonly #link: Link;
  readonly #fd: StdioFd;
  readonly #onWait: OnWait;
  #sent = 0;
  #resume: Done | undefined;
  #waits = true;

  constructor(link: Link, fd: StdioFd, onWait: OnWait) {
    super({ decodeStrings: false });
    this.#link = link;
    this.#fd = fd;
    this.#onWait = onWait;
  }

  override _write(given: string | Uint8Array, encoding: string, done: Done): void {
    const bytes =
      typeof given === 'string' && encoding !== 'utf8' ? Buffer.from(given, encoding as BufferEncoding) : given;
    // A view would take the whole of its buffer along.
    const chunk = typeof bytes === 'string' || bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
    this.#sent += chunk.length;
    const awaitsRoom = this.#waits && this.#sent >= windowSize;
    if (!this.#link.send(['data', this.#fd, chunk, awaitsRoom]) || !awaitsRoom) return done();
    this.#sent = 0;
    this.#resume = done;
    this.#onWait(true);
  }

  override _final(done: Done): void {
    this.#link.send(['data', this.#fd, null, false]);
    done();
  }

  static gotRoom(stream: WritableWorkerStdio): void {
    const resume = stream.#resume;
    if (resume === undefined) return;
    stream.#resume = undefined;
    stream.#onWait(false);
    resume();
  }

  /** Sends whatever is buffered, and never waits again. */
  static flush(stream: WritableWorkerStdio): void {
    stream.#waits = false;
    WritableWorkerStdio.gotRoom(stream);
  }
}

export class ReadableWorkerStdio extends Readable {
  readonly #link: Link;
  readonly #fd: StdioFd;
  readonly #onWait: OnWait | undefined;
  #owesRoom = false;
  #hasEnded = false;

  constructor(link: Link, fd: StdioFd, onWait?: OnWait) {
    super();
    this.#link = link;
    this.#fd = fd;
    this.#onWait = onWait;
  }

  override _read(): void {
    this.#onWait?.(true);
    this.#giveRoom();
  }

  #giveRoom(): void {
    if (this.#owesRoom) this.#link.send(['room', this.#fd]);
    this.#owesRoom = false;
  }

  static take(stream: ReadableWorkerStdio, chunk: string | Uint8Array | null, awaitsRoom: boolean): void {
    stream.#owesRoom ||= awaitsRoom;
    stream.#onWait?.(false);
    if (stream.#hasEnded) return;
    stream.#hasEnded = chunk === null;
    if (stream.destroyed || stream.push(chunk)) stream.#giveRoom();
  }
}
