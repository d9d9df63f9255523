import { abortedBy, illegalConstructor, invalidThis } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import {
  type AbortSignalLike,
  validateAbortSignal,
  validateBoolean,
  validateNumber,
  validateObject,
} from '../../engine/validate.ts';
import { Immediate } from './immediates.ts';
import { Timeout } from './timeouts.ts';

const events = lazy(() => import('../events/abort_listener.ts'));

interface TimerOptions {
  signal?: AbortSignalLike;
  ref?: boolean;
}

function checkArguments(delay: unknown, options: TimerOptions): void {
  if (delay !== undefined) validateNumber(delay, 'delay');
  validateObject(options, 'options');
  validateAbortSignal(options.signal, 'options.signal');
  if (options.ref !== undefined) validateBoolean(options.ref, 'options.ref');
  if (options.signal?.aborted) throw abortedBy(options.signal);
}

/** Another listener cannot stop this one. */
function onAbort(signal: AbortSignalLike, listener: () => void): Disposable {
  return events().addAbortListener(signal, listener);
}

function wait<T>(
  delay: unknown,
  value: T,
  options: TimerOptions,
  schedule: (fire: () => void) => Timeout | Immediate,
): Promise<T> {
  return new Promise((resolve, reject) => {
    checkArguments(delay, options);
    const { signal, ref } = options;
    const timer = schedule(() => {
      listening?.[Symbol.dispose]();
      resolve(value);
    });
    if (ref === false) timer.unref();
    const listening =
      signal &&
      onAbort(signal, () => {
        timer[Symbol.dispose]();
        reject(abortedBy(signal));
      });
  });
}

function setTimeout<T>(delay?: number, value?: T, options: TimerOptions = {}): Promise<T | undefined> {
  return wait(delay, value, options, (fire) => new Timeout(fire, delay, undefined, false));
}

function setImmediate<T>(value?: T, options: TimerOptions = {}): Promise<T | undefined> {
  return wait(undefined, value, options, (fire) => new Immediate(fire, undefined));
}

/** Intervals that pass while the consumer is busy are owed to it, even after an abort. */
async function* setInterval<T>(delay?: number, value?: T, options: TimerOptions = {}): AsyncGenerator<T | undefined> {
  checkArguments(delay, options);
  const { signal, ref } = options;
  let owed = 0;
  let wake: (() => void) | undefined;
  const tick = () => {
    owed++;
    wake?.();
  };
  using timer = new Timeout(tick, delay, undefined, true);
  if (ref === false) timer.unref();
  using _listening =
    signal &&
    onAbort(signal, () => {
      timer.close();
      wake?.();
    });
  while (!signal?.aborted) {
    if (owed === 0) await new Promise<void>((resolve) => (wake = resolve));
    for (; owed > 0; owed--) yield value;
  }
  throw abortedBy(signal);
}

class Scheduler {
  constructor() {
    throw illegalConstructor();
  }

  yield(): Promise<undefined> {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setImmediate();
  }

  wait(delay: number, options?: TimerOptions): Promise<undefined> {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setTimeout(delay, undefined, options);
  }
}

const scheduler: Scheduler = Object.create(Scheduler.prototype);

export default { setTimeout, setImmediate, setInterval, scheduler };
