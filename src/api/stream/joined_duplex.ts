// A duplex stream that writes to one stream and reads from another, each in Node's style or the web's.
import { AbortError } from '../../engine/errors.ts';
import { destroyStream } from './destroy_any.ts';
import { type Done, Duplex } from './duplex.ts';
import { finished } from './finished.ts';
import type { Readable } from './readable.ts';
import { isNodeStream, type WebReadable, type WebWritable } from './status.ts';
import type { Writable } from './writable.ts';

export class JoinedDuplex extends Duplex {
  /** What destroy() takes down with it. */
  readonly #parts: unknown[] = [];
  #watched = 0;
  #hasPartFinished = false;
  #onPartsDone: Done | null = null;
  #abortWebInput: ((reason: Error) => Promise<void>) | undefined;
  #cancelWebOutput: ((reason: Error) => Promise<void>) | undefined;

  /** A side that is undefined is switched off. */
  constructor(input: Writable | WebWritable | undefined, output: Readable | WebReadable | undefined) {
    super({
      writable: input !== undefined,
      readable: output !== undefined,
      writableObjectMode: !!(input as Writable | undefined)?.writableObjectMode,
      readableObjectMode: !!(output as Readable | undefined)?.readableObjectMode,
    });
    if (isNodeStream(input)) this.#writeToNode(input as Writable);
    else if (input) this.#writeToWeb(input as WebWritable);
    if (isNodeStream(output)) this.#readFromNode(output as Readable);
    else if (output) this.#readFromWeb(output as WebReadable);
  }

  /** Destroys `parts` along with this stream, and returns the function by which they report their outcome. */
  own(...parts: unknown[]): Done {
    this.#parts.push(...parts.filter(isNodeStream));
    this.#watched++;
    return (error) => {
      this.#watched--;
      this.#hasPartFinished ||= !error;
      const done = this.#onPartsDone;
      this.#onPartsDone = null;
      if (done) done(error);
      else if (error) this.destroy(error);
      else if (this._readableState.readable === false && this._writableState.writable === false) this.destroy();
    };
  }

  /** Holds back 'finish' until `stream` has finished too. */
  finishWith(stream: unknown): void {
    let isFinished = false;
    let onFinished: Done | undefined;
    finished(stream, { readable: false }, (error) => {
      isFinished = !error;
      if (isFinished) onFinished?.();
    });
    const endInput = this._final as (done: Done) => void;
    const final = (done: Done): void =>
      endInput((error) => {
        if (error || isFinished) done(error);
        else onFinished = done;
      });
    this._final = final;
  }

  override _destroy(reason: Error | null, done: Done): void {
    if (this.#watched === 0) {
      done(reason);
      return;
    }
    // As in Node, once one side is done it is no error to give up the other.
    if (reason === null && this.#hasPartFinished && (this.readableEnded || this.writableFinished)) {
      for (const part of this.#parts) (part as Partial<Readable>).destroy?.();
      done(null);
      return;
    }
    const onPartsDone: Done = (failure) => done(failure ?? reason);
    this.#onPartsDone = onPartsDone;
    const error = reason ?? (this.readableEnded && this.writableFinished ? null : new AbortError());
    for (const part of this.#parts) destroyStream(part, error);
    if (error === null) return;
    this.#abortWebInput?.(error).catch(() => {});
    if (this.#cancelWebOutput === undefined) return;
    this.#cancelWebOutput(error).catch(() => {});
    // What writes to a web stream hears of this only with its next chunk, which may never come.
    onPartsDone(reason);
  }

  #writeToNode(input: Writable): void {
    let onDrain: Done | null = null;
    input.on('drain', () => {
      const done = onDrain;
      onDrain = null;
      done?.();
    });
    this.#use({
      _write(chunk, encoding, done) {
        if (input.write(chunk, encoding)) done();
        else onDrain = done;
      },
      _final(done) {
        input.end();
        done();
      },
    });
  }

  #writeToWeb(input: WebWritable): void {
    const writer = input.getWriter();
    this.#abortWebInput = (reason) => writer.abort(reason);
    // A failure also rejects `ready`, and errors the pipeline.
    const whenReady = (send: () => Promise<void>, done: Done): void => {
      writer.ready.then(() => {
        send().catch(() => {});
        done();
      }, done);
    };
    this.#use({
      _write: (chunk, _encoding, done) => whenReady(() => writer.write(chunk), done),
      _final: (done) => whenReady(() => writer.close(), done),
    });
  }

  #readFromNode(output: Readable): void {
    output.on('data', (chunk: unknown) => this.push(chunk) || output.pause()).on('end', () => this.push(null));
    this.#use({ _read: () => output.resume() });
  }

  #readFromWeb(output: WebReadable): void {
    const reader = output.getReader();
    this.#cancelWebOutput = (reason) => reader.cancel(reason);
    const _read = (): void => {
      reader.read().then(
        ({ value, done }) => this.push(done ? null : value),
        (error) => this.destroy(error),
      );
    };
    this.#use({ _read });
  }

  #use(hooks: Partial<Pick<Duplex, '_read' | '_write' | '_final'>>): void {
    Object.assign(this, hooks);
  }
}
