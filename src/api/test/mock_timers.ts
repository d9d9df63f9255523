// mock.timers: swaps the timer functions and Date for ones on a MockClock, wherever programs reach them.
import { invalidArgType, invalidArgValue, invalidState } from '../../engine/errors.ts';
import { type AbortSignalLike, type AnyFunction, validateNumber, validateStringArray } from '../../engine/validate.ts';
import { AbortController, AbortSignal } from '../events/abort.ts';
import { DOMException } from '../events/dom_exception.ts';
import timerPromises from '../timers/timers.promises.public.ts';
import timers from '../timers/timers.public.ts';
import { immediately, MockClock } from './mock_clock.ts';

type Options = { signal?: AbortSignalLike } | undefined;
/** An object, and the properties to replace on it. */
type Patch = [target: object, replacements: object];

const RealDate = Date;

function delayOf(delay: unknown): number {
  return Math.max(Number(delay) || 0, 0);
}

function mockDate(clock: MockClock): unknown {
  const extras = { now: () => clock.now, isMock: true };
  return new Proxy(RealDate, {
    apply: () => new RealDate(clock.now).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length === 0 ? [clock.now] : args, newTarget),
    get: (target, key) => Reflect.get(Object.hasOwn(extras, key) ? extras : target, key),
  });
}

function timerPatches(name: string, clock: MockClock, start: AnyFunction, promised: AnyFunction): Patch[] {
  const pair = { [`set${name}`]: start, [`clear${name}`]: (timer: unknown) => clock.cancel(timer) };
  return [
    [globalThis, pair],
    [timers, pair],
    [timerPromises, { [`set${name}`]: promised }],
  ];
}

const patchers: Record<string, (clock: MockClock) => Patch[]> = {
  setTimeout: (clock) =>
    timerPatches(
      'Timeout',
      clock,
      (callback: AnyFunction, delay: unknown, ...args: unknown[]) => clock.start(callback, delayOf(delay), args),
      (delay: unknown, value: unknown, options: Options) => clock.wait(delayOf(delay), value, options?.signal),
    ),
  setInterval: (clock) =>
    timerPatches(
      'Interval',
      clock,
      (callback: AnyFunction, delay: unknown, ...args: unknown[]) => clock.start(callback, delayOf(delay), args, true),
      (delay: unknown, value: unknown, options: Options) => clock.repeat(delayOf(delay), value, options?.signal),
    ),
  setImmediate: (clock) =>
    timerPatches(
      'Immediate',
      clock,
      (callback: AnyFunction, ...args: unknown[]) => clock.start(callback, immediately, args),
      (value: unknown, options: Options) => clock.wait(immediately, value, options?.signal),
    ),
  Date: (clock) => [[globalThis, { Date: mockDate(clock) }]],
  'scheduler.wait': (clock) => [
    [
      timerPromises.scheduler,
      { wait: (delay: unknown, options: Options) => clock.wait(delayOf(delay), undefined, options?.signal) },
    ],
  ],
  'AbortSignal.timeout': (clock) => {
    const timeout = (delay: unknown) => {
      const controller = new AbortController();
      clock.start(
        () => controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError')),
        delayOf(delay),
        [],
      );
      return controller.signal;
    };
    return [[AbortSignal, { timeout }]];
  },
};

function validateTime(time: unknown): asserts time is number {
  validateNumber(time, 'time');
  if (!(time >= 0)) throw invalidArgValue('time', time, 'must be a positive integer');
}

export class MockTimers {
  #clock: MockClock | undefined;
  #undo: (() => void)[] = [];

  #enabledClock(): MockClock {
    if (this.#clock === undefined)
      throw invalidState('You should enable MockTimers first by calling the .enable function');
    return this.#clock;
  }

  #replace(target: object, name: string, value: unknown): void {
    const real = Object.getOwnPropertyDescriptor(target, name);
    this.#undo.push(() => (real ? Object.defineProperty(target, name, real) : Reflect.deleteProperty(target, name)));
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }

  enable(options?: { apis?: unknown; now?: unknown } | null): void {
    const apis = options?.apis || Object.keys(patchers);
    const now = options?.now ?? 0;
    if (this.#clock !== undefined) throw invalidState('MockTimers is already enabled!');
    validateStringArray(apis, 'options.apis');
    const unknown = apis.find((api) => !Object.hasOwn(patchers, api));
    if (unknown !== undefined) throw invalidArgValue('options.apis', unknown, `option ${unknown} is not supported`);
    if (typeof now !== 'number' && !(now instanceof RealDate))
      throw invalidArgType('options.now', ['number', 'Date'], now);
    if (typeof now === 'number') validateTime(now);
    const clock = new MockClock(Number(now));
    this.#clock = clock;
    for (const [target, replacements] of apis.flatMap((api) => patchers[api]?.(clock) ?? [])) {
      for (const [name, value] of Object.entries(replacements)) this.#replace(target, name, value);
    }
  }

  tick(milliseconds = 1): void {
    const clock = this.#enabledClock();
    validateTime(milliseconds);
    clock.advance(milliseconds);
  }

  /** No timer fires until the next tick. */
  setTime(milliseconds = 0): void {
    validateTime(milliseconds);
    this.#enabledClock().now = milliseconds;
  }

  runAll(): void {
    const clock = this.#enabledClock();
    clock.advance(Math.max((clock.lastDue ?? 0) - clock.now, 0));
  }

  reset(): void {
    for (const undo of this.#undo.splice(0).reverse()) undo();
    this.#clock = undefined;
  }

  [Symbol.dispose](): void {
    this.reset();
  }
}
