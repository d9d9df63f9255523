// An operation that C++ exports with expose_blocking, from which its three forms derive.

export type Completion<T> = (error: Error | null, value: T) => void;

export interface Blocking<Args extends unknown[], T> {
  sync(...args: Args): T;
  /** A bad argument throws; anything else reaches the callback. */
  queue(callback: Completion<T>, ...args: Args): void;
}

/** The promise form, in which a bad argument rejects. */
export function promised<Args extends unknown[], T>(operation: Blocking<Args, T>, ...args: Args): Promise<T> {
  return new Promise((resolve, reject) => {
    operation.queue((error, value) => (error === null ? resolve(value) : reject(error)), ...args);
  });
}
