// `for await` over a readable stream. It behaves as an async generator would, but is written by hand so that a chunk
// that is already buffered costs one promise.
import { validateObject } from '../../engine/validate.ts';
import { asyncIteratorPrototype } from '../events/event_iterator.ts';
import { destroyStream } from './destroy_any.ts';
import { combineErrors } from './errors.ts';
import { finished } from './finished.ts';
import { Queue } from './queue.ts';
import { Readable } from './readable.ts';

type Step = IteratorResult<unknown>;
interface Request extends PromiseWithResolvers<Step> {
  /** Present for return() and throw(), which wait their turn behind earlier calls to next(). */
  stop?: { isThrow: boolean; value: unknown };
}

class ReadableIterator implements AsyncIterableIterator<unknown> {
  readonly stream: Readable;
  readonly #destroysOnReturn: boolean;
  readonly #requests = new Queue<Request>();
  /** Null until the first call to next(). */
  #unlisten: (() => void) | null = null;
  #isOver = false;
  #hasEnded = false;
  #error: unknown = undefined;
  #isServingSoon = false;
  declare [Symbol.asyncIterator]: () => this;

  constructor(stream: Readable, destroysOnReturn: boolean) {
    this.stream = stream;
    this.#destroysOnReturn = destroysOnReturn;
  }

  next(): Promise<Step> {
    if (this.#requests.size === 0 && this.#isOver === false) {
      try {
        if (this.#unlisten === null) this.#listen();
        const value = this.#read();
        if (value !== null) return Promise.resolve({ value, done: false });
      } catch (error) {
        return this.throw(error);
      }
      if (!this.#hasEnded) return this.#enqueue(undefined);
    }
    return this.#enqueueAndServe(undefined);
  }

  return(value?: unknown): Promise<Step> {
    return this.#enqueueAndServe({ isThrow: false, value });
  }

  throw(value?: unknown): Promise<Step> {
    return this.#enqueueAndServe({ isThrow: true, value });
  }

  #read(): unknown {
    const { stream } = this;
    return stream.destroyed ? null : stream.read();
  }

  #enqueue(stop: Request['stop']): Promise<Step> {
    const request: Request = Promise.withResolvers<Step>();
    if (stop) request.stop = stop;
    this.#requests.push(request);
    return request.promise;
  }

  #enqueueAndServe(stop: Request['stop']): Promise<Step> {
    const promise = this.#enqueue(stop);
    if (this.#requests.size === 1) this.#serve();
    return promise;
  }

  #listen(): void {
    const { stream } = this;
    const serve = (): void => {
      this.#isServingSoon = false;
      this.#serve();
    };
    // Reading waits for a microtask, so that an error which follows 'readable' in the same turn is seen first.
    const wake = (): void => {
      if (this.#isServingSoon || this.#requests.size === 0) return;
      this.#isServingSoon = true;
      void resolved.then(serve);
    };
    stream.on('readable', wake);
    const unwatch = finished(stream, { writable: false }, (error) => {
      this.#hasEnded = true;
      this.#error = error;
      wake();
    });
    this.#unlisten = () => {
      stream.removeListener('readable', wake);
      unwatch();
    };
  }

  #serve(): void {
    while (this.#requests.size > 0) {
      let step: Step | null;
      try {
        step = this.#stepFor(this.#requests.peek());
      } catch (failure) {
        const error = this.#isOver ? failure : combineErrors(this.#error, failure);
        this.#finish(true);
        this.#requests.shift().reject(error);
        continue;
      }
      if (step === null) return;
      this.#requests.shift().resolve(step);
    }
  }

  /** Null if the request has to wait. */
  #stepFor({ stop }: Request): Step | null {
    if (stop?.isThrow) throw stop.value;
    if (!stop && !this.#isOver) {
      const value = this.#read();
      if (value !== null) return { value, done: false };
      if (!this.#hasEnded) return null;
      if (this.#error) throw this.#error;
    }
    this.#finish(false);
    return { value: stop?.value, done: true };
  }

  #finish(hasFailed: boolean): void {
    if (this.#isOver) return;
    this.#isOver = true;
    if (this.#unlisten === null) return;
    const { stream } = this;
    const isAbandoned = !this.#hasEnded && !hasFailed;
    const mayDestroy = isAbandoned || stream._readableState?.autoDestroy;
    if (mayDestroy && (hasFailed || this.#destroysOnReturn)) destroyStream(stream, null);
    else this.#unlisten();
  }
}
Object.setPrototypeOf(ReadableIterator.prototype, asyncIteratorPrototype);

const resolved = Promise.resolve();

export function iterate(
  source: Readable,
  options: { destroyOnReturn?: boolean } | undefined,
): AsyncIterableIterator<unknown> {
  if (options !== undefined) validateObject(options, 'options');
  const stream = typeof source.read === 'function' ? source : Readable.wrap(source, { objectMode: true });
  return new ReadableIterator(stream, options?.destroyOnReturn !== false);
}
