// The totals that end a report.
import { elapsedMs } from '../../engine/engine_binding.js';
import { isCancellation } from './failure.ts';
import type { Outcome } from './reporter.ts';

export class Tally {
  readonly #startMs = elapsedMs();
  readonly #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };

  static withoutTotals(notes: string[]): string[] {
    return notes.slice(0, -new Tally().totals().length);
  }

  count({ kind, skip, todo, failure }: Outcome): void {
    const counts = this.#counts;
    counts[kind === 'suite' ? 'suites' : 'tests']++;
    if (kind === 'suite') return;
    if (skip) counts.skipped++;
    else if (todo) counts.todo++;
    else if (failure === undefined) counts.pass++;
    else counts[isCancellation(failure) ? 'cancelled' : 'fail']++;
  }

  totals(): string[] {
    const durationMs = Number((elapsedMs() - this.#startMs).toFixed(6));
    return Object.entries({ ...this.#counts, duration_ms: durationMs }).map((total) => total.join(' '));
  }
}
