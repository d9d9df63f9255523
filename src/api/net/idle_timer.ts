// A socket's inactivity timeout. Traffic never touches the timer: when it fires, it asks the connection
// how long it has been quiet and waits out the rest. That also counts bytes which a C++ reader took.
import { invalidArgType, outOfRange } from '../../engine/errors.ts';
import { emitWarning } from '../../engine/warnings.ts';
import { clearTimeout, maxDelay, setTimeout, type Timeout } from '../timers/timeouts.ts';

interface Idler {
  _handle: { idleMs(): number } | null;
  _onTimeout(): void;
}

export function checkedDuration(ms: unknown, name: string): number {
  if (typeof ms !== 'number') throw invalidArgType(name, 'number', ms);
  if (ms < 0 || !Number.isFinite(ms)) throw outOfRange(name, 'a non-negative finite number', ms);
  if (ms <= maxDelay) return ms;
  const warning = `${ms} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${maxDelay}.`;
  emitWarning(warning, 'TimeoutOverflowWarning');
  return maxDelay;
}

export class IdleTimer {
  readonly #idler: Idler;
  readonly #ms: number;
  #timer: Timeout | undefined;

  constructor(idler: Idler, ms: number) {
    this.#idler = idler;
    this.#ms = ms;
    this.#wait(ms);
  }

  /** After it has fired, activity starts it again. */
  wake(): void {
    if (this.#timer === undefined) this.#wait(this.#ms);
  }

  restart(): void {
    this.stop();
    this.wake();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #wait(ms: number): void {
    this.#timer = setTimeout(IdleTimer.#expire, ms, this).unref();
  }

  static #expire(timer: IdleTimer): void {
    timer.#timer = undefined;
    const remaining = timer.#ms - (timer.#idler._handle?.idleMs() ?? timer.#ms);
    if (remaining >= 1) timer.#wait(remaining);
    else timer.#idler._onTimeout();
  }
}
