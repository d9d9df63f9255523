// t.plan: how many assertions and subtests a test promises to make.
import { clearTimeout, setTimeout } from '../timers/timeouts.ts';
import { testFailure } from './failure.ts';

export class Plan {
  private readonly expected: number;
  /** Whether to wait for the rest once the body has returned, or for how many milliseconds. */
  private readonly wait: boolean | number;
  private actual = 0;
  private onMet: (() => void) | undefined;

  constructor(expected: number, wait: boolean | number) {
    this.expected = expected;
    this.wait = wait;
  }

  count(): void {
    if (++this.actual === this.expected) this.onMet?.();
  }

  async check(): Promise<void> {
    const { expected, wait } = this;
    if (this.actual < expected && wait !== false) {
      const { promise, resolve, reject } = Promise.withResolvers<void>();
      this.onMet = resolve;
      const giveUp = () =>
        reject(
          testFailure(
            `plan timed out after ${wait}ms with ${this.actual} assertions when expecting ${expected}`,
            'testTimeoutFailure',
          ),
        );
      const timer = wait === true ? undefined : setTimeout(giveUp, wait);
      await promise.finally(() => clearTimeout(timer));
    }
    if (this.actual !== expected)
      throw testFailure(`plan expected ${expected} assertions but received ${this.actual}`, 'testCodeFailure');
  }
}
