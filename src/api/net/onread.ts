// The `onread` option: incoming bytes go to the program's own buffer, with no allocation for each read.
import { isByteArray } from '../buffer/fast_buffer.ts';

export interface OnreadOptions {
  buffer: Uint8Array | (() => Uint8Array);
  callback(length: number, buffer: Uint8Array): unknown;
}

export class Onread {
  readonly #socket: { readonly destroyed: boolean };
  readonly #source: OnreadOptions['buffer'];
  readonly #callback: OnreadOptions['callback'];
  #buffer: Uint8Array | undefined;
  /** What had been read when the program paused. */
  #unread: Uint8Array | undefined;
  paused = false;

  static accepts(options: OnreadOptions | null | undefined): options is OnreadOptions {
    return (
      typeof options?.callback === 'function' && (isByteArray(options.buffer) || typeof options.buffer === 'function')
    );
  }

  constructor(socket: { readonly destroyed: boolean }, options: OnreadOptions) {
    this.#socket = socket;
    this.#source = options.buffer;
    this.#callback = options.callback;
    this.#nextBuffer();
  }

  get hasUnread(): boolean {
    return this.#unread !== undefined;
  }

  /** The socket reads no more while some is unread. */
  deliver(chunk: Uint8Array, isLent = true): void {
    let rest = chunk;
    while (rest.length > 0 && !this.#socket.destroyed) {
      const buffer = this.#buffer;
      if (this.paused || !buffer?.length) {
        this.paused = true;
        this.#unread = isLent ? new Uint8Array(rest) : rest;
        return;
      }
      const length = Math.min(rest.length, buffer.length);
      buffer.set(length === rest.length ? rest : rest.subarray(0, length));
      rest = rest.subarray(length);
      if (this.#callback.call(this.#socket, length, buffer) === false) this.paused = true;
      this.#nextBuffer();
    }
  }

  deliverUnread(): void {
    const unread = this.#unread;
    this.#unread = undefined;
    if (unread !== undefined) this.deliver(unread, false);
  }

  #nextBuffer(): void {
    const next = typeof this.#source === 'function' ? this.#source() : this.#source;
    if (isByteArray(next)) this.#buffer = next;
  }
}
