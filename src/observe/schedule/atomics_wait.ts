// Atomics.wait counts in real time. So its timeout must show on the logical clock, and while it lasts the
// other threads get no new delays, which would be real ones.
import { passTime, protectTimeout, unprotectTimeout } from './schedule_binding.js';

export function steerAtomicsWait(): void {
  const { wait: realWait } = Atomics;
  Atomics.wait = function wait(array: Int32Array, index: number, value: number, ms?: number) {
    const sinceUs = protectTimeout(0);
    try {
      const outcome = realWait(array, index, value, ms);
      if (outcome === 'timed-out' && typeof ms === 'number') passTime(sinceUs, Math.ceil(ms));
      return outcome;
    } finally {
      unprotectTimeout(sinceUs, 0);
    }
  } as typeof realWait;
}
