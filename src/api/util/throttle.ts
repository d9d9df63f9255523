// util.throttle: at most so many calls in an interval, and so many unsettled at once.
import { elapsedMs } from '../../engine/engine_binding.js';
import { codedError } from '../../engine/errors.ts';
import {
  type AnyFunction,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
  validateOneOf,
} from '../../engine/validate.ts';
import { type Call, DeferredCalls, maxDelay } from './deferred_calls.ts';

interface Limits {
  limit: number;
  interval: number;
  concurrency: number;
  maxPending: number;
  /** The limit holds for every interval, and not only for those that follow one another. */
  strict: boolean;
}

class Throttler extends DeferredCalls {
  private readonly limits: Limits;
  /** When the calls that still count against the limit began. */
  private starts: number[] = [];
  private active = 0;

  constructor(fn: AnyFunction, limits: Limits, signal: unknown) {
    super(fn, signal);
    this.limits = limits;
    Object.assign(this.wrapper, { hasImmediateCapacity: () => !this.signal?.aborted && this.canStartNew() });
    Object.defineProperty(this.wrapper, 'activeCount', { get: () => this.active });
  }

  protected accept(call: Call): void {
    if (this.canStartNew()) return this.start(call);
    if (this.waiting.length < this.limits.maxPending) {
      if (this.waiting.push(call) === 1) this.drain();
      return;
    }
    // Dropping is routine, so ignoring it must not end the program.
    call.promise.catch(() => {});
    call.reject(codedError(Error, 'ERR_THROTTLED', 'The call was dropped by the throttled function'));
  }

  protected override cancel(reason: unknown): void {
    this.starts = [];
    super.cancel(reason);
  }

  private canStartNew(): boolean {
    return this.waiting.length === 0 && this.active < this.limits.concurrency && this.msUntilAllowed() === 0;
  }

  private msUntilAllowed(): number {
    const { starts } = this;
    const { limit, interval, strict } = this.limits;
    const expired = elapsedMs() - interval;
    while (starts.length > 0 && (starts[0] as number) <= expired) starts.splice(0, strict ? 1 : starts.length);
    return starts.length < limit ? 0 : Math.ceil((starts[0] as number) - expired);
  }

  private start(call: Call): void {
    this.starts.push(elapsedMs());
    this.active++;
    const release = () => {
      this.active--;
      this.drain();
    };
    call.resolve(this.invoke(call).finally(release));
  }

  private drain(): void {
    this.stopTimer();
    while (this.waiting.length > 0 && this.active < this.limits.concurrency) {
      const delay = this.msUntilAllowed();
      if (delay > 0) return this.startTimer(() => this.drain(), delay);
      this.start(this.waiting.shift() as Call);
    }
  }
}

export function throttle(
  fn: AnyFunction,
  limit: number,
  interval: number,
  options: Partial<Limits> & { overflow?: string; signal?: unknown } = {},
): AnyFunction {
  validateFunction(fn, 'fn');
  validateInteger(limit, 'limit', 1);
  validateInteger(interval, 'interval', 0, maxDelay);
  validateObject(options, 'options');
  const { concurrency = Infinity, maxPending = Infinity, overflow = 'queue', strict = false } = options;
  if (concurrency !== Infinity) validateInteger(concurrency, 'options.concurrency', 1);
  if (maxPending !== Infinity) validateInteger(maxPending, 'options.maxPending', 0);
  validateOneOf(overflow, 'options.overflow', ['queue', 'drop']);
  validateBoolean(strict, 'options.strict');
  const limits = { limit, interval, concurrency, strict, maxPending: overflow === 'drop' ? 0 : maxPending };
  return new Throttler(fn, limits, options.signal).wrapper;
}
