// What every run does with its events: counts the results, passes all on, and ends with the totals.
import { elapsedMs } from '../../engine/engine_binding.js';
import { lazy } from '../../engine/lazy.ts';
import type { Counts, Located, Outcome, Sink, TestEvent } from './events.ts';
import { isCancellation } from './failure.ts';
import type { AttemptRecorder } from './reruns.ts';
import type { Settings } from './settings.ts';

const reruns = lazy(() => import('./reruns.ts'));

export class Report {
  readonly counts: Counts = {
    tests: 0,
    failed: 0,
    passed: 0,
    cancelled: 0,
    skipped: 0,
    todo: 0,
    topLevel: 0,
    suites: 0,
  };
  readonly wantsProgress: boolean;
  success = true;
  readonly #sink: Sink;
  readonly #startMs = elapsedMs();
  readonly #randomSeed: number | undefined;
  readonly #recorder: AttemptRecorder | undefined;

  constructor(sink: Sink, { randomSeed, rerunFile }: Settings) {
    this.#randomSeed = randomSeed;
    if (rerunFile !== undefined && !sink.isPartial) this.#recorder = new (reruns().AttemptRecorder)(rerunFile);
    this.#sink = sink;
    this.wantsProgress = sink.wantsProgress;
  }

  emit(event: TestEvent): void {
    if (event.type === 'test:pass' || event.type === 'test:fail') this.#count(event.data);
    this.#recorder?.note(event);
    this.#sink.emit(event);
  }

  #count({ nesting, skip, todo, details: { type, error } }: Outcome): void {
    const { counts } = this;
    if (nesting === 0) counts.topLevel++;
    if (error !== undefined && !todo) this.success = false;
    counts[type === 'suite' ? 'suites' : 'tests']++;
    if (type === 'suite') return;
    if (skip) counts.skipped++;
    else if (todo) counts.todo++;
    else if (error === undefined) counts.passed++;
    else counts[isCancellation(error) ? 'cancelled' : 'failed']++;
  }

  /** `place` is that of the file, if the run is of only one. */
  end(place: Located, remarks: string[] = []): Promise<unknown> | undefined {
    const { counts, success } = this;
    const { tests, suites, passed: pass, failed: fail, cancelled, skipped, todo } = counts;
    const duration_ms = Number((elapsedMs() - this.#startMs).toFixed(6));
    const totals = Object.entries({ tests, suites, pass, fail, cancelled, skipped, todo, duration_ms });
    if (this.#randomSeed !== undefined) totals.unshift(['Randomized test order seed:', this.#randomSeed]);
    this.#recorder?.save();
    const { isPartial } = this.#sink;
    if (!isPartial) this.emit({ type: 'test:plan', data: { ...place, count: counts.topLevel } });
    for (const message of [...remarks, ...(isPartial ? [] : totals.map((total) => total.join(' ')))]) {
      this.emit({ type: 'test:diagnostic', data: { ...place, message, level: 'info' } });
    }
    this.emit({ type: 'test:summary', data: { success, counts, duration_ms, file: place.file } });
    return this.#sink.end();
  }
}
