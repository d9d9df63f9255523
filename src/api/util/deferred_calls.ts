// What debounce and throttle share: calls that wait for a timer, each with a promise, and the controls over them.
import { AbortError, abortedBy } from '../../engine/errors.ts';
import { type AbortSignalLike, type AnyFunction, validateAbortSignal } from '../../engine/validate.ts';
import { clearTimeout, setTimeout, type Timeout } from '../timers/timeouts.ts';

export const maxDelay = 2 ** 31 - 1;

export type Call = PromiseWithResolvers<unknown> & { args: unknown[] };

export abstract class DeferredCalls {
  /** The function that the program calls. It is also `this` for the wrapped one. */
  readonly wrapper: AnyFunction;
  /** Oldest first. */
  protected waiting: Call[] = [];
  protected readonly signal: AbortSignalLike | undefined;
  protected timer: Timeout | undefined;
  private readonly fn: AnyFunction;
  private keepsAlive = true;

  constructor(fn: AnyFunction, signal: unknown) {
    validateAbortSignal(signal, 'options.signal');
    if (signal?.aborted) throw abortedBy(signal);
    this.fn = fn;
    this.signal = signal;
    signal?.addEventListener('abort', () => this.cancel(signal.reason), { once: true });
    this.wrapper = (...args: unknown[]) => {
      if (signal?.aborted) return Promise.reject(abortedBy(signal));
      const call = { ...Promise.withResolvers<unknown>(), args };
      this.accept(call);
      return call.promise;
    };
    Object.defineProperties(this.wrapper, {
      name: { value: fn.name },
      length: { value: fn.length },
      pending: { get: () => this.waiting.at(-1)?.promise ?? null },
      pendingCount: { get: () => this.waiting.length },
    });
    Object.assign(this.wrapper, {
      cancel: (reason: unknown) => this.cancel(reason),
      ref: () => this.keepAlive(true),
      unref: () => this.keepAlive(false),
    });
  }

  protected abstract accept(call: Call): void;

  protected cancel(reason: unknown): void {
    this.stopTimer();
    const error = new AbortError(undefined, reason === undefined ? undefined : { cause: reason });
    for (const call of this.waiting.splice(0)) call.reject(error);
  }

  protected async invoke({ args }: Call): Promise<unknown> {
    return Reflect.apply(this.fn, this.wrapper, args);
  }

  protected startTimer(onExpiry: () => void, delay: number): void {
    this.stopTimer();
    this.timer = setTimeout(onExpiry, delay);
    this.keepAlive(this.keepsAlive);
  }

  protected stopTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private keepAlive(keepsAlive: boolean): AnyFunction {
    this.keepsAlive = keepsAlive;
    if (keepsAlive) this.timer?.ref();
    else this.timer?.unref();
    return this.wrapper;
  }
}
