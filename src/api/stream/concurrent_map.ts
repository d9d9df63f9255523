// Runs an async function over a stream, several calls at a time, and yields the results in the stream's order.
import { AbortError } from '../../engine/errors.ts';
import type { AbortSignalLike } from '../../engine/validate.ts';
import { AbortController } from '../events/abort.ts';
import { addAbortListener } from '../events/abort_listener.ts';
import { Queue } from './queue.ts';
import { isThenable } from './status.ts';

/** A result that is left out. */
export const skip: unique symbol = Symbol('skip');

export type Mapper = (value: unknown, options: { signal: AbortSignalLike }) => unknown;

export interface MapLimits {
  signal: AbortSignalLike | undefined;
  concurrency: number;
  /** How many results may wait for the consumer, counting calls in progress. */
  backlog: number;
}

/** Lets one loop sleep until another has made progress. */
class Bell {
  #wake: (() => void) | null = null;

  wait(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  ring(): void {
    this.#wake?.();
    this.#wake = null;
  }
}

export async function* concurrentMap(
  source: AsyncIterable<unknown>,
  mapper: Mapper,
  limits: MapLimits,
): AsyncGenerator<unknown> {
  const controller = new AbortController();
  const context = { signal: controller.signal };
  const results = new Queue<unknown>();
  const [hasResult, hasRoom] = [new Bell(), new Bell()];
  let running = 0;
  let isStopped = false;
  let isExhausted = false;

  function add(result: unknown): void {
    results.push(result);
    hasResult.ring();
  }
  function afterCall(): void {
    running--;
    hasRoom.ring();
  }
  function afterFailure(): void {
    isStopped = true;
    afterCall();
  }
  function checkSignal(): void {
    if (limits.signal?.aborted) throw new AbortError(undefined, { cause: limits.signal.reason });
  }

  async function produce(): Promise<void> {
    try {
      for await (const value of source) {
        if (isStopped) return;
        checkSignal();
        let result = mapper(value, context);
        if (result === skip) continue;
        if (isThenable(result)) {
          running++;
          result = Promise.resolve(result);
          (result as Promise<unknown>).then(afterCall, afterFailure);
        }
        add(result);
        while (!isStopped && (running >= limits.concurrency || results.size >= limits.backlog)) await hasRoom.wait();
      }
    } catch (error) {
      const failure = Promise.reject(error);
      failure.catch(() => {});
      add(failure);
    } finally {
      isExhausted = true;
      hasResult.ring();
    }
  }

  const { signal } = limits;
  const abort = (): void => {
    controller.abort(signal?.reason);
    hasResult.ring();
  };
  if (signal?.aborted) abort();
  const aborts = signal && addAbortListener(signal, abort);
  void produce();
  try {
    while (results.size > 0 || !isExhausted) {
      if (results.size === 0) {
        checkSignal();
        await hasResult.wait();
        continue;
      }
      const pending = results.peek();
      const result = pending instanceof Promise ? await pending : pending;
      checkSignal();
      if (result !== skip) yield result;
      results.shift();
      hasRoom.ring();
    }
  } finally {
    isStopped = true;
    aborts?.[Symbol.dispose]();
    hasRoom.ring();
  }
}
