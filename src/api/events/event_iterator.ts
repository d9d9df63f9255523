// An async iterator over values that are pushed to it, which pauses its source while too many wait.
// It is written by hand: an async generator costs several promises for each value, and this costs one.
import { invalidArgType } from '../../engine/errors.ts';
import { Queue } from '../stream/queue.ts';

export const asyncIteratorPrototype: object = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

export interface Feed {
  highWaterMark: number;
  lowWaterMark: number;
  pause(): void;
  resume(): void;
  /** Called once, when no more values are wanted. */
  detach(): void;
}

/** The producer's end. */
export class Mailbox<T> {
  readonly values = new Queue<T>();
  readonly #readers = new Queue<PromiseWithResolvers<IteratorResult<T>>>();
  readonly #feed: Feed;
  #failure: { error: unknown } | null = null;
  #isClosed = false;
  isPaused = false;

  constructor(feed: Feed) {
    this.#feed = feed;
  }

  put(value: T): void {
    if (this.#readers.size > 0) {
      this.#readers.shift().resolve({ value, done: false });
      return;
    }
    this.values.push(value);
    if (this.isPaused === true || this.values.size <= this.#feed.highWaterMark) return;
    this.isPaused = true;
    this.#feed.pause();
  }

  /** Values that have already arrived are delivered before the error. */
  fail(error: unknown): void {
    if (this.#readers.size > 0) this.#readers.shift().reject(error);
    else this.#failure = { error };
    this.close();
  }

  close(): void {
    if (!this.#isClosed) this.#feed.detach();
    this.#isClosed = true;
    for (const reader of this.#readers.takeAll()) reader.resolve({ value: undefined, done: true });
  }

  take(): Promise<IteratorResult<T>> {
    if (this.values.size === 0) return this.#wait();
    const value = this.values.shift();
    if (this.isPaused === true && this.values.size < this.#feed.lowWaterMark) {
      this.isPaused = false;
      this.#feed.resume();
    }
    return Promise.resolve({ value, done: false });
  }

  #wait(): Promise<IteratorResult<T>> {
    const failure = this.#failure;
    this.#failure = null;
    if (failure) return Promise.reject(failure.error);
    if (this.#isClosed) return Promise.resolve({ value: undefined, done: true });
    const reader = Promise.withResolvers<IteratorResult<T>>();
    this.#readers.push(reader);
    return reader.promise;
  }

  iterator(): AsyncIterableIterator<T> {
    const { highWaterMark: high, lowWaterMark: low } = this.#feed;
    const mailbox = this;
    return {
      __proto__: asyncIteratorPrototype,
      next: () => this.take(),
      return: () => {
        this.close();
        return Promise.resolve({ value: undefined, done: true });
      },
      throw: (error: unknown) => {
        if (!(error instanceof Error)) throw invalidArgType('EventEmitter.AsyncIterator', 'Error', error);
        this.fail(error);
      },
      [Symbol.for('nodejs.watermarkData')]: {
        high,
        low,
        get size(): number {
          return mailbox.values.size;
        },
        get isPaused(): boolean {
          return mailbox.isPaused;
        },
      },
    } as unknown as AsyncIterableIterator<T>;
  }
}
