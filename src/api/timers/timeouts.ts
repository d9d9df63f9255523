// setTimeout and setInterval. A Timeout is kept small, since servers hold one for each connection.
// Its underscored fields have Node's names, because packages read them.
import { captureTicket, enterTicket, leaveTicket, releaseTicket, type Ticket } from '../../engine/async_context.ts';
import { drain } from '../../engine/door.ts';
import { invalidArgType } from '../../engine/errors.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import { emitWarning } from '../../engine/warnings.ts';
import { agenda, referencedTimers } from './agenda.ts';
import {
  append,
  closeEmptyList,
  firstDueList,
  type Listed,
  placeLast,
  postpone,
  type TimerList,
  unlist,
} from './timer_lists.ts';
import { nowMs } from './timers_binding.js';

type Callback = (...args: never[]) => unknown;

export const maxDelay = 2 ** 31 - 1;
const { apply } = Reflect;

const referenced = 1;
const repeats = 2;
/** Waiting or running. */
const active = 4;
const hasId = 8;
const keepsAlive = referenced | active;

const timersById = new Map<string, Timeout>();
const idsByTimer = new WeakMap<Timeout, number>();
let lastId = 0;

const warned = new Set<string>();

function replaceOddDelay(delay: number): number {
  let name: string;
  let fault: string;
  if (delay > maxDelay) [name, fault] = ['TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer'];
  else if (delay < 0) [name, fault] = ['TimeoutNegativeWarning', 'is a negative number'];
  else if (Number.isNaN(delay)) [name, fault] = ['TimeoutNaNWarning', 'is not a number'];
  else return 1;
  if (delay > maxDelay || !warned.has(name)) emitWarning(`${delay} ${fault}.\nTimeout duration was set to 1.`, name);
  warned.add(name);
  return 1;
}

function toDelay(value: unknown): number {
  if (value === undefined || value === 0) return 1;
  const delay = (value as number) * 1;
  return delay >= 1 && delay <= maxDelay ? delay : replaceOddDelay(delay);
}

let setFlags: (timer: Timeout, set: number, clear: number) => void;
let start: (timer: Timeout, now: number) => void;
let fire: (timer: Timeout) => void;
let finish: (timer: Timeout) => void;

export class Timeout implements Listed {
  /** -1 once cleared. */
  _idleTimeout: number;
  _list: TimerList | null = null;
  _slot = 0;
  _idleStart = 0;
  _onTimeout: Callback | null;
  _timerArgs: unknown[] | undefined;
  #flags: number;
  #ticket: Ticket;

  constructor(callback: Callback, delay: unknown, args: unknown[] | undefined, repeating: boolean) {
    this._idleTimeout = toDelay(delay);
    this._onTimeout = callback;
    this._timerArgs = args;
    this.#flags = repeating ? keepsAlive | repeats : keepsAlive;
    this.#ticket = captureTicket('Timeout', this);
    start(this, nowMs());
    // Last, so that a stack overflow above does not leave the loop waiting for a timer that is in no list.
    agenda[referencedTimers]++;
  }

  get _repeat(): number | null {
    return this.#flags & repeats ? this._idleTimeout : null;
  }

  set _repeat(interval: number | null) {
    setFlags(this, interval ? repeats : 0, repeats);
    if (interval && this._idleTimeout !== -1) this._idleTimeout = toDelay(interval);
  }

  get _destroyed(): boolean {
    return (this.#flags & active) === 0;
  }

  refresh(): this {
    if (!(this._idleTimeout >= 0)) return this;
    if (this._list?.duration === (this._idleTimeout | 0)) {
      placeLast(this, this._list);
      this._idleStart = nowMs();
      return this;
    }
    if (this._destroyed) this.#ticket = captureTicket('Timeout', this);
    // It does not keep the loop waiting while it is in no list.
    setFlags(this, 0, active);
    unlist(this);
    start(this, nowMs());
    setFlags(this, active, 0);
    return this;
  }

  unref(): this {
    setFlags(this, 0, referenced);
    return this;
  }

  ref(): this {
    setFlags(this, referenced, 0);
    return this;
  }

  hasRef(): boolean {
    return (this.#flags & referenced) !== 0;
  }

  close(): this {
    clearTimeout(this);
    return this;
  }

  [Symbol.dispose](): void {
    clearTimeout(this);
  }

  [Symbol.toPrimitive](): number {
    const id = idsByTimer.get(this) ?? ++lastId;
    idsByTimer.set(this, id);
    if (this.#flags & active) {
      this.#flags |= hasId;
      timersById.set(`${id}`, this);
    }
    return id;
  }

  /** Its list leads to every other timer of the same duration. */
  [inspectCustom](_depth: number, options: object, inspect: (value: unknown, options: object) => string): string {
    return inspect(this, { ...options, depth: 0, customInspect: false });
  }

  static {
    setFlags = (timer, set, clear) => {
      const before = timer.#flags;
      const after = (before & ~clear) | set;
      timer.#flags = after;
      agenda[referencedTimers] += +((after & keepsAlive) === keepsAlive) - +((before & keepsAlive) === keepsAlive);
    };

    start = (timer, now) => {
      timer._idleStart = now;
      append(timer, timer._idleTimeout | 0, now);
    };

    finish = (timer) => {
      const flags = timer.#flags;
      setFlags(timer, 0, active | hasId);
      unlist(timer);
      if ((flags & active) === 0) return;
      if (flags & hasId) timersById.delete(`${idsByTimer.get(timer)}`);
      releaseTicket(timer.#ticket);
      timer.#ticket = undefined;
    };

    fire = (timer) => {
      const ticket = timer.#ticket;
      const args = timer._timerArgs;
      const began = timer.#flags & repeats ? nowMs() : undefined;
      unlist(timer);
      if (!timer._onTimeout) return finish(timer);
      enterTicket(ticket);
      try {
        if (args === undefined) timer._onTimeout();
        else apply(timer._onTimeout, timer, args);
      } finally {
        if (timer.#flags & repeats && timer._idleTimeout >= 0) {
          unlist(timer);
          start(timer, began ?? nowMs());
        } else if (timer._list === null) {
          finish(timer);
        }
      }
      leaveTicket(ticket);
    };
  }
}

export function setTimeout<Args extends unknown[]>(
  callback: (...args: Args) => unknown,
  delay?: number,
  ...args: Args
): Timeout {
  if (typeof callback !== 'function') throw invalidArgType('callback', 'function', callback);
  return new Timeout(callback as unknown as Callback, delay, args.length > 0 ? args : undefined, false);
}

export function setInterval<Args extends unknown[]>(
  callback: (...args: Args) => unknown,
  delay?: number,
  ...args: Args
): Timeout {
  if (typeof callback !== 'function') throw invalidArgType('callback', 'function', callback);
  return new Timeout(callback as unknown as Callback, delay, args.length > 0 ? args : undefined, true);
}

export function clearTimeout(handle: Timeout | number | string | null | undefined): void {
  const timer = typeof handle === 'number' || typeof handle === 'string' ? timersById.get(`${handle}`) : handle;
  if (!(timer instanceof Timeout)) return;
  timer._onTimeout = null;
  timer._idleTimeout = -1;
  finish(timer);
}

export function clearInterval(handle: Timeout | number | string | null | undefined): void {
  clearTimeout(handle);
}

// Fixed for the whole phase, so that a timer that falls due meanwhile waits behind I/O and immediates.
let phaseTime = 0;

/** The timers phase. Like Node, it runs all that is due in one list before going on to the next. */
export function runTimers(resuming: boolean): void {
  if (!resuming) phaseTime = nowMs();
  const now = phaseTime;
  for (let list = firstDueList(now); list !== undefined; list = firstDueList(now)) {
    const timer = list.first() as Timeout | null;
    if (timer === null) {
      closeEmptyList(list);
    } else if (timer._idleStart + list.duration > now) {
      postpone(list, timer._idleStart + list.duration);
    } else {
      fire(timer);
      drain();
    }
  }
  // As in Node, the ticks of one that threw wait for the next, if there is one.
  if (resuming) drain();
}
