// Brings child rondo processes into the family. The environment carries it, so it passes through a shell too.
import { launchHooks } from '../../api/child_process/launch_hooks.ts';
import { currentSite, Kind } from './causes.ts';
import { type Handover, handoverVariable } from './handover.ts';
import { blockFor, nameCause, noteSpawn, protectTimeout, unprotectTimeout } from './schedule_binding.js';

/** Roughly how long a process or a worker takes to start. Each is a little later than the one before. */
export const startUpUs = 20_000;

function withVariable(pairs: readonly string[], name: string, value: (before: string) => string): string[] {
  const isIt = (pair: string): boolean => pair.startsWith(`${name}=`);
  const before = pairs.find(isIt)?.slice(name.length + 1) ?? '';
  return [...pairs.filter((pair) => !isIt(pair)), `${name}=${value(before)}`];
}

export function reachChildren(handover: Handover, family: string, reorders: boolean): void {
  const { option } = handover;
  let started = 0;

  launchHooks.adjustEnvironment = (pairs) => {
    noteSpawn();
    const name = reorders ? nameCause(Kind.child) : 0;
    const child = { family, name, startsAfterUs: startUpUs + started++, site: currentSite() };
    const told = withVariable(pairs, handoverVariable, () => JSON.stringify({ ...handover, child }));
    // First, so that the program's own choice for its child wins.
    return withVariable(told, 'RONDO_OPTIONS', (own) => (own.includes(option) ? own : `${option} ${own}`.trimEnd()));
  };

  launchHooks.whileBlocked = (timeoutMs, wait) => {
    if (timeoutMs === 0) return wait();
    const sinceUs = reorders ? protectTimeout(timeoutMs) : 0;
    blockFor(timeoutMs);
    try {
      return wait();
    } finally {
      blockFor(undefined);
      if (reorders) unprotectTimeout(sinceUs, timeoutMs);
    }
  };
}
