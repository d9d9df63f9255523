// Performance entries for connecting and for looking names up.
import { elapsedMs } from '../../engine/engine_binding.js';
import { isObserved, reportEntry } from '../perf_hooks/timeline.ts';

/** Gives the function that ends and reports the entry, or nothing if no observer would see it. */
export function startEntry(entryType: string, name: string, detail: object): ((outcome?: object) => void) | undefined {
  if (!isObserved(entryType)) return undefined;
  const startTime = elapsedMs();
  return (outcome) =>
    reportEntry({ name, entryType, startTime, duration: elapsedMs() - startTime, detail: { ...detail, ...outcome } });
}
