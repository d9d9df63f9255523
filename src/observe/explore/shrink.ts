// Reduces a schedule to the fewest and shortest delays that still have its outcome.
import type { Delay } from '../schedule/notation.ts';

export type Reproduces = (plan: readonly Delay[]) => Promise<boolean>;

/** Takes out ever smaller runs of delays, until no single one can go. The empty plan must have been tried. */
export async function fewestDelays(plan: readonly Delay[], reproduces: Reproduces): Promise<readonly Delay[]> {
  let kept = plan;
  for (let size = Math.ceil(kept.length / 2); kept.length > 1; size = Math.ceil(Math.min(size, kept.length) / 2)) {
    const before = kept.length;
    // From the end, because a late delay is the likeliest to have come after the damage was done.
    for (let end = kept.length; end > 0; end -= size) {
      const rest = kept.toSpliced(Math.max(end - size, 0), Math.min(size, end));
      if (rest.length > 0 && (await reproduces(rest))) kept = rest;
    }
    if (size === 1 && kept.length === before) break;
  }
  return kept;
}

const precision = 1.02;

/** With each delay barely long enough, the last thing to overtake it is the one that matters. */
export async function shortestDelays(plan: readonly Delay[], reproduces: Reproduces): Promise<readonly Delay[]> {
  let kept = plan;
  for (const [index, delay] of plan.entries()) {
    for (let [tooShort, enough] = [1, delay.us]; enough > tooShort * precision + 1; ) {
      const us = Math.round(Math.sqrt(tooShort * enough));
      const trial = kept.with(index, { ...delay, us });
      if (await reproduces(trial)) [kept, enough] = [trial, us];
      else tooShort = us;
    }
  }
  return kept;
}
