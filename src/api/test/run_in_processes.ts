// Runs each test file in a process of its own, and joins their events in the order of the files.
import { elapsedMs } from '../../engine/engine_binding.js';
import { abortedBy } from '../../engine/errors.ts';
import { hasFlag } from '../../engine/options.ts';
import os from '../os/os.public.ts';
import { resolve } from '../path/posix.ts';
import type { Outcome, Subject, TestEvent } from './events.ts';
import { type TestFailure, testFailure } from './failure.ts';
import type { Report } from './report.ts';
import { filesInOrder, type RunPlan } from './run_plan.ts';
import { TestProcess } from './test_process.ts';

class FileRun {
  readonly ended = Promise.withResolvers<void>();
  readonly #subject: Subject;
  readonly #plan: RunPlan;
  readonly #report: Report;
  /** Undefined once the files before it have been reported. */
  #held: TestEvent[] | undefined = [];
  #process: TestProcess | undefined;
  #hasResults = false;
  #hasFailure = false;
  /** The tests that have started, by their events, and have no result yet. */
  readonly #open: Subject[] = [];

  constructor(name: string, index: number, plan: RunPlan, report: Report) {
    const file = resolve(plan.cwd, name);
    this.#subject = { nesting: 0, name, testId: index + 1, parentId: 0, tags: [], line: 1, column: 1, file };
    this.#plan = plan;
    this.#report = report;
    if (report.wantsProgress) report.emit({ type: 'test:enqueue', data: { ...this.#subject, type: 'test' } });
  }

  takeTurn(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const event of held) this.#emit(event);
  }

  #emit(event: TestEvent): void {
    const isProgress = event.type === 'test:enqueue' || event.type === 'test:dequeue' || event.type === 'test:complete';
    if (this.#held !== undefined && !isProgress) return void this.#held.push(event);
    if ((event.type === 'test:pass' || event.type === 'test:fail') && event.data.nesting === 0) {
      event.data.testNumber = this.#report.counts.topLevel + 1;
    }
    this.#report.emit(event);
  }

  #relay(event: TestEvent): void {
    event.data.entryFile = this.#subject.file;
    if (event.type === 'test:start') this.#open.push(event.data);
    if (event.type === 'test:pass' || event.type === 'test:fail') {
      this.#open.pop();
      this.#hasResults = true;
      this.#hasFailure ||= event.type === 'test:fail' && !event.data.todo;
    }
    this.#emit(event);
  }

  prepare(): void {
    if (this.#plan.signal?.aborted) return;
    const { wantsProgress } = this.#report;
    this.#process ??= new TestProcess(this.#subject.name, this.#plan, wantsProgress, (event) => this.#relay(event));
  }

  kill(): void {
    this.#process?.kill();
  }

  /** Resolves to why it failed, if it did. */
  async #runProcess(workerId: number): Promise<TestFailure | undefined> {
    const { signal } = this.#plan;
    this.prepare();
    if (!signal?.aborted) this.#process?.begin(workerId);
    const ending = await this.#process?.ended;
    this.#process = undefined;
    if (ending !== undefined && 'error' in ending) return testFailure(ending.error, 'testCodeFailure');
    if (ending?.exitCode === 0) return undefined;
    if (signal?.aborted) return testFailure(signal.reason ?? abortedBy({}), 'testAborted');
    return Object.assign(testFailure('test failed', this.#hasFailure ? 'subtestsFailed' : 'testCodeFailure'), ending);
  }

  /** A file that declares no test, or fails outside its tests, counts as one test itself. */
  async run(workerId: number): Promise<void> {
    const startMs = elapsedMs();
    const subject = this.#subject;
    if (this.#report.wantsProgress) this.#emit({ type: 'test:dequeue', data: { ...subject, type: 'test' } });
    const error = await this.#runProcess(workerId);
    const details: Outcome['details'] = { duration_ms: elapsedMs() - startMs, type: 'test', ...(error && { error }) };
    for (const open of this.#open.toReversed()) {
      const cut = testFailure('the process ended before the test did', 'cancelledByParent');
      this.#emit({ type: 'test:fail', data: { ...open, testNumber: 1, details: { ...details, error: cut } } });
    }
    const outcome = { ...subject, testNumber: subject.testId, details };
    if (this.#report.wantsProgress) {
      this.#emit({ type: 'test:complete', data: { ...outcome, details: { ...details, passed: error === undefined } } });
    }
    if (this.#hasResults && (error === undefined || error.failureType === 'subtestsFailed')) return;
    this.#emit({ type: 'test:start', data: subject });
    this.#emit({ type: error === undefined ? 'test:pass' : 'test:fail', data: outcome });
  }
}

/** Starting a process takes as long as most files' tests do. The loop's tools would count its wait as work. */
function startsAhead({ concurrency }: RunPlan): boolean {
  const isWatched = ['--stalls', '--trace-loop', '--cpu-prof', '--why-alive'].some(hasFlag);
  return !isWatched && concurrency < os.availableParallelism();
}

export async function runInProcesses(plan: RunPlan, report: Report): Promise<void> {
  const runs = filesInOrder(plan).map((file, index) => new FileRun(file, index, plan, report));
  const preparesNext = startsAhead(plan);
  let next = 0;
  async function work(workerId: number): Promise<void> {
    while (next < runs.length) {
      const run = runs[next++];
      const running = run.run(workerId).then(run.ended.resolve, run.ended.reject);
      if (preparesNext) runs[next]?.prepare();
      await running;
    }
  }
  function killAll(): void {
    for (const run of runs) run.kill();
  }
  plan.signal?.addEventListener('abort', killAll);
  for (let workerId = 1; workerId <= Math.min(plan.concurrency, runs.length); workerId++) void work(workerId);
  for (const run of runs) {
    run.takeTurn();
    await run.ended.promise;
  }
  plan.signal?.removeEventListener('abort', killAll);
  await report.end({ nesting: 0 });
}
