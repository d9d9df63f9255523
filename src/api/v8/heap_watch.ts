// v8.GCProfiler and v8.queryObjects.
import { invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateFunction, validateObject } from '../../engine/validate.ts';
import { warnExperimental } from '../../engine/warnings.ts';
import type { Figures } from './heap_binding.js';
import { type HeapState, heirsOf, type Log, startLog, stopLog } from './heap_watch_binding.js';

const inspection = lazy(() => import('../util/inspect.ts'));

/** By the bits of V8's GCType. */
const typeNames = ['Scavenge', 'MinorMarkSweep', 'MarkSweepCompact', 'IncrementalMarking', 'ProcessWeakCallbacks'];
const unreported = /^(does_zap|number_of|total_allocated)/;
const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const named = (figures: Figures) =>
  Object.fromEntries(
    figures.filter(([name]) => !unreported.test(name)).map(([name, value]) => [camelCase(name), value]),
  );

const describe = ([heap, spaces]: HeapState) => ({
  heapStatistics: named(heap),
  heapSpaceStatistics: spaces.map(([spaceName, figures]) => ({ spaceName, ...named(figures) })),
});

const unstopped = new Set<Log>();

export class GCProfiler {
  #log: Log | undefined;
  #startTime = 0;

  start(): void {
    if (this.#log !== undefined) return;
    this.#startTime = Date.now();
    unstopped.add((this.#log = startLog()));
  }

  stop(): object | undefined {
    const log = this.#log;
    if (log === undefined) return undefined;
    const statistics = stopLog(log).map(([type, before, cost, after]) => ({
      gcType: typeNames[Math.log2(type)],
      beforeGC: describe(before),
      cost,
      afterGC: describe(after),
    }));
    unstopped.delete(log);
    this.#log = undefined;
    return { version: 1, startTime: this.#startTime, statistics, endTime: Date.now() };
  }

  [Symbol.dispose](): void {
    this.stop();
  }
}

export function queryObjects(Class: unknown, options: { format?: unknown } = {}): number | string[] {
  validateFunction(Class, 'constructor');
  validateObject(options, 'options');
  const format = options.format || 'count';
  if (format !== 'count' && format !== 'summary') throw invalidArgValue('options.format', format);
  warnExperimental('v8.queryObjects()');
  const heirs = heirsOf(Class.prototype);
  return format === 'count' ? heirs.length : heirs.map((heir) => inspection().inspect(heir, { depth: 0 }));
}
