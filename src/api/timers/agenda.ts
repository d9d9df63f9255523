// All that the loop knows of timers and immediates. It reads these numbers without calling JavaScript.

export const agenda = Float64Array.of(Number.POSITIVE_INFINITY, 0, 0, 0) as Float64Array &
  Record<0 | 1 | 2 | 3, number>;

export const nextDeadline = 0;
export const referencedTimers = 1;
export const queuedImmediates = 2;
export const referencedImmediates = 3;
