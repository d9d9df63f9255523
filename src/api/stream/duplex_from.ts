// Duplex.from: a duplex stream out of nearly anything. A side that the source lacks is switched off.
import { AbortError, invalidArgType, invalidReturnValue } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { isBlob } from '../buffer/blob.ts';
import { AbortController } from '../events/abort.ts';
import { destroyStream } from './destroy_any.ts';
import { type Done, Duplex } from './duplex.ts';
import { finished } from './finished.ts';
import { JoinedDuplex } from './joined_duplex.ts';
import { Readable } from './readable.ts';
import { readableFrom } from './readable_from.ts';
import {
  type AnyStream,
  hasReadableSide,
  hasWritableSide,
  isIterable,
  isNodeStream,
  isThenable,
  isWebReadable,
  isWebWritable,
} from './status.ts';
import { Writable } from './writable.ts';

const kinds = [
  'Blob',
  'ReadableStream',
  'WritableStream',
  'Stream',
  'Iterable',
  'AsyncIterable',
  'Function',
  '{ readable, writable } pair',
  'Promise',
];

const isDuplex = (value: unknown): value is Duplex =>
  hasReadableSide(value) && typeof (value as AnyStream).write === 'function';

export function duplexFrom(source: unknown, name: string): Duplex {
  if (isDuplex(source) && (source as Duplex)._writableState?.writable !== false) return source;
  if (hasReadableSide(source)) return join(undefined, source as Readable);
  if (hasWritableSide(source)) return join(source as Writable, undefined);
  if (isNodeStream(source)) return join(undefined, undefined);
  if (isWebReadable(source)) return join(undefined, Readable.fromWeb(source));
  if (isWebWritable(source)) return join(Writable.fromWeb(source), undefined);
  if (typeof source === 'function') return fromFunction(source as Body, name);
  if (isBlob(source)) return fromPromise(source.arrayBuffer());
  if (isIterable(source)) return readableFrom(Duplex, source, { objectMode: true, writable: false });
  const { readable, writable } = (source ?? {}) as { readable?: unknown; writable?: unknown };
  if (isWebReadable(readable) && isWebWritable(writable)) return Duplex.fromWeb(source);
  if (typeof readable === 'object' || typeof writable === 'object') {
    const input = !writable || hasWritableSide(writable) ? writable : duplexFrom(writable, name);
    const output = !readable || hasReadableSide(readable) ? readable : duplexFrom(readable, name);
    return join(input as Writable | undefined, output as Readable | undefined);
  }
  if (isThenable(source)) return fromPromise(source);
  throw invalidArgType(name, kinds, source);
}

function join(writable: Writable | undefined, readable: Readable | undefined): Duplex {
  const input = writable?.writable ? writable : undefined;
  const output = readable?.readable ? readable : undefined;
  const source = output && typeof output.read !== 'function' ? Readable.wrap(output) : output;
  const duplex = new JoinedDuplex(input, source);
  for (const [part, other] of [
    [input, source],
    [source, input],
  ]) {
    if (!part) continue;
    const report = duplex.own(part);
    finished(part, (error) => {
      if (error) destroyStream(other, error);
      report(error);
    });
  }
  if (input) duplex.finishWith(input);
  return duplex;
}

function fromPromise(promise: PromiseLike<unknown>): Duplex {
  const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
  promise.then(
    (value) => {
      if (value !== undefined && value !== null) duplex.push(value);
      duplex.push(null);
    },
    (error) => destroyStream(duplex, error),
  );
  return duplex;
}

type Body = (source: AsyncIterable<unknown>, options: object) => unknown;

/** Hands the chunks written to a stream, one at a time, to a function that iterates over them. */
class Handoff {
  readonly controller = new AbortController();
  #next = Promise.withResolvers<{ chunk?: unknown; isEnd: boolean; done: Done }>();

  async *chunks(): AsyncGenerator<unknown> {
    const { signal } = this.controller;
    for (;;) {
      const { chunk, isEnd, done } = await this.#next.promise;
      this.#next = Promise.withResolvers();
      nextTick(done);
      if (isEnd) return;
      if (signal.aborted) throw new AbortError(undefined, { cause: signal.reason });
      yield chunk;
    }
  }

  readonly write = (chunk: unknown, _encoding: string, done: Done): void =>
    this.#next.resolve({ chunk, isEnd: false, done });

  /** Completes every write, present and future, without a reader. */
  async discardRest(): Promise<void> {
    for await (const _ of this.chunks());
  }

  readonly final = (done: Done): void => this.#next.resolve({ isEnd: true, done });

  readonly destroy = (error: Error | null, done: Done): void => {
    this.controller.abort(error ?? undefined);
    // The function may be waiting for a chunk, and must wake up to clean up.
    this.#next.resolve({ isEnd: false, done() {} });
    done(error);
  };
}

function fromFunction(body: Body, name: string): Duplex {
  const handoff = new Handoff();
  const { write, final, destroy } = handoff;
  const output = body(handoff.chunks(), { signal: handoff.controller.signal });
  if (isDuplex(output)) return output;
  if (isIterable(output)) return readableFrom(Duplex, output, { objectMode: true, write, final, destroy });
  if (!isThenable(output)) throw invalidReturnValue('Iterable, AsyncIterable or AsyncFunction', name, output);

  const returned = Promise.resolve(output).then((value) => {
    if (value !== undefined && value !== null) throw invalidReturnValue('nully', 'body', value);
  });
  const duplex: Duplex = new Duplex({
    objectMode: true,
    readable: false,
    write,
    destroy,
    final(done) {
      final(() =>
        returned.then(
          () => nextTick(done),
          (error) => nextTick(done, error),
        ),
      );
    },
  });
  // A function that returns early will never take another chunk, so a writer would wait for ever.
  returned
    .then(() => (duplex.writableEnded ? handoff.discardRest() : destroyStream(duplex)))
    .catch((error) => destroyStream(duplex, error));
  return duplex;
}
