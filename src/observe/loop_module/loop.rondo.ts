// rondo:loop. Its types for users are in types/rondo-loop.d.ts.
import { listKeepers } from '../alive/keepers.ts';
import * as metrics from './metrics_binding.js';

const durations = ([count, sum, p50, p90, p99, max]: metrics.Figures) => ({ count, sum, p50, p90, p99, max });

function phases(): Record<string, number> {
  const [turns, asleep, busy] = metrics.phases();
  return { turns, ...Object.fromEntries(busy), asleep };
}

function delay(): object {
  return durations(metrics.delay());
}

function pool(): object {
  const lanes = metrics.lanes().map(([lane, threads, running, waiting, wait, run]) => {
    return [lane, { threads, running, waiting, wait: durations(wait), run: durations(run) }];
  });
  return Object.fromEntries(lanes);
}

function handles(): object[] {
  return listKeepers().map(({ type, details, ageMs, site }) => {
    return { type, details, age: ageMs, site: site && { file: site.file, line: site.line, column: site.column } };
  });
}

// Counting starts with the first call into the binding. This module is never part of the snapshot.
metrics.reset();

export default { phases, delay, pool, handles, reset: metrics.reset };
