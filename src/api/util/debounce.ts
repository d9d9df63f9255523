// util.debounce: one call with the latest arguments, once the calls have paused.
import { AbortError } from '../../engine/errors.ts';
import {
  type AnyFunction,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
} from '../../engine/validate.ts';
import { type Call, DeferredCalls, maxDelay } from './deferred_calls.ts';

interface Options {
  leading?: boolean;
  rejectOnCancel?: boolean;
  signal?: unknown;
}

class Debouncer extends DeferredCalls {
  private readonly wait: number;
  private readonly leading: boolean;
  private readonly rejectsSuperseded: boolean;

  constructor(fn: AnyFunction, wait: number, { leading = false, rejectOnCancel = false, signal }: Options) {
    validateBoolean(leading, 'options.leading');
    validateBoolean(rejectOnCancel, 'options.rejectOnCancel');
    super(fn, signal);
    this.wait = wait;
    this.leading = leading;
    this.rejectsSuperseded = rejectOnCancel;
    Object.assign(this.wrapper, { flush: () => this.flush() });
  }

  protected accept(call: Call): void {
    const leads = this.leading && this.timer === undefined;
    this.startTimer(() => this.flush(), this.wait);
    if (this.rejectsSuperseded) this.waiting.pop()?.reject(new AbortError('The debounced call was superseded'));
    if (leads) call.resolve(this.invoke(call));
    else this.waiting.push(call);
  }

  private flush(): void {
    this.stopTimer();
    const calls = this.waiting.splice(0);
    const latest = calls.at(-1);
    if (latest === undefined) return;
    const result = this.invoke(latest);
    for (const call of calls) call.resolve(result);
  }
}

export function debounce(fn: AnyFunction, wait: number, options: Options = {}): AnyFunction {
  validateFunction(fn, 'fn');
  validateInteger(wait, 'wait', 0, maxDelay);
  validateObject(options, 'options');
  return new Debouncer(fn, wait, options).wrapper;
}
