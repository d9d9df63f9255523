// --schedule and --virtual-time. docs/finding-races.md describes them, and conductor.h how they work.
import { readVariable } from '../../api/process/env_binding.js';
import { process } from '../../api/process/process.ts';
import { optionValue } from '../../engine/options.ts';
import { followCauses } from './causes.ts';
import { reachChildren, startUpUs } from './children.ts';
import { type Handover, handoverVariable, withoutOptions } from './handover.ts';
import { parseSchedule } from './notation.ts';
import { refuse } from './refuse.ts';
import { awaitStart, familyTimeUs, passTime, setSite, steer } from './schedule_binding.js';

function readHandover(option: string): Handover {
  try {
    const handover = JSON.parse(readVariable(handoverVariable) ?? '') as Handover;
    if (handover.option === option) return handover;
  } catch {
    // There is none.
  }
  return { option };
}

/** A synchronous sleep is the one computation whose length a program may count on. */
function letWaitsTakeTime(): void {
  const { wait: realWait } = Atomics;
  Atomics.wait = function wait(array: Int32Array, index: number, value: number, ms?: number) {
    const sinceUs = familyTimeUs();
    const outcome = realWait(array, index, value, ms);
    if (outcome === 'timed-out' && typeof ms === 'number') passTime(sinceUs, Math.ceil(ms));
    return outcome;
  } as typeof realWait;
}

export function start(threadId = 0): void {
  const text = optionValue('--schedule');
  const schedule =
    text === undefined
      ? undefined
      : (parseSchedule(text) ?? refuse('--schedule takes a whole number, or a schedule that --explore printed'));
  const handover = readHandover(text === undefined ? '--virtual-time' : `--schedule=${text}`);
  const { child, journal = '', explains = false } = handover;
  const family = steer({
    seed: schedule?.seed,
    plan: schedule?.plan,
    family: child?.family ?? '',
    name: (child?.name ?? 0) + threadId,
    journal,
    listsEvents: explains,
  });
  reachChildren(handover, family, schedule !== undefined);
  // Children are reached without it, and one that is really Node would refuse it.
  process.execArgv = withoutOptions(process.execArgv, /^--(schedule|virtual-time)$/, /^--schedule$/);
  if (schedule === undefined) return;

  followCauses(explains);
  letWaitsTakeTime();
  if (threadId !== 0) return awaitStart(startUpUs + threadId);
  if (child === undefined) return;
  setSite(child.site);
  awaitStart(child.startsAfterUs);
}
