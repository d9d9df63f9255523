// --schedule and --virtual-time. docs/finding-races.md describes them, and conductor.h how they work.
import { readVariable } from '../../api/process/env_binding.js';
import { process } from '../../api/process/process.ts';
import { optionValue } from '../../engine/options.ts';
import { steerAtomicsWait } from './atomics_wait.ts';
import { followCauses } from './causes.ts';
import { reachChildren, startUpUs } from './children.ts';
import { type Handover, handoverVariable, withoutOptions } from './handover.ts';
import { parseSchedule } from './notation.ts';
import { refuse } from './refuse.ts';
import { awaitStart, setSite, steer } from './schedule_binding.js';

function readHandover(option: string): Handover {
  try {
    const handover = JSON.parse(readVariable(handoverVariable) ?? '') as Handover;
    if (handover.option === option) return handover;
  } catch {
    // There is none.
  }
  return { option };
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
  steerAtomicsWait();
  if (threadId !== 0) return awaitStart(startUpUs + threadId);
  if (child === undefined) return;
  setSite(child.site);
  awaitStart(child.startsAfterUs);
}
