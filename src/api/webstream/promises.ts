// Promise plumbing. The Standard requires that streams work even if a program replaces Promise.prototype.then.

const { then } = Promise.prototype;
const NativePromise = Promise;
const resolvePromise = Promise.resolve;

export const ignore = (): undefined => undefined;

export const isObject = (value: unknown): value is object =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

export function resolved(): Promise<undefined>;
export function resolved<T>(value: T): Promise<Awaited<T>>;
export function resolved(value?: unknown): Promise<unknown> {
  return resolvePromise.call(NativePromise, value);
}

export const rejected = (error: unknown): Promise<never> => new NativePromise((_, reject) => reject(error));

/** Unlike `resolved`, this takes two more microtasks for a promise, as Web IDL does. */
export const wrapped = (value: unknown): Promise<unknown> => new NativePromise((resolve) => resolve(value));

const settled = resolved();

/** Continues once a callback's result has settled. A plain value needs no promise of its own. */
export function after<T, R>(
  result: T,
  onFulfilled: (value: Awaited<T>) => R,
  onRejected?: (error: unknown) => R,
): Promise<Awaited<R>> {
  // Two calls, so that V8 can inline the one on a constant.
  if (result === undefined) return then.call(settled, onFulfilled) as Promise<Awaited<R>>;
  return then.call(resolved(result), onFulfilled, onRejected) as Promise<Awaited<R>>;
}

export function soon(task: () => void): void {
  then.call(settled, task);
}

/** Turns a throw into a rejection. */
export function attempt<T>(action: () => T): T | Promise<never> {
  try {
    return action();
  } catch (error) {
    return rejected(error);
  }
}

/** Whoever waits for an operation; the runtime's own callers need no promise. */
export interface Waiter {
  resolve(value?: unknown): void;
  reject(error: unknown): void;
}

export class Deferred<T = undefined> implements Waiter {
  declare readonly promise: Promise<T>;
  declare resolve: (value?: unknown) => void;
  declare reject: (error: unknown) => void;

  constructor() {
    this.promise = new NativePromise<T>((resolve, reject) => {
      this.resolve = resolve as Waiter['resolve'];
      this.reject = reject;
    });
  }
}

/** A promise such as `closed`, which reports a state: nobody has to handle its rejection. */
export class Outcome {
  readonly #deferred = new Deferred();
  readonly promise = this.#deferred.promise;
  pending = true;

  fulfill(): this {
    this.pending = false;
    this.#deferred.resolve();
    return this;
  }

  fail(error: unknown): this {
    this.pending = false;
    then.call(this.promise, undefined, ignore);
    this.#deferred.reject(error);
    return this;
  }

  /** Settled already if the stream has ended. */
  static ofEnd({ state, storedError }: { state: string; storedError: unknown }): Outcome {
    const outcome = new Outcome();
    if (state === 'errored') return outcome.fail(storedError);
    return state === 'closed' ? outcome.fulfill() : outcome;
  }
}
