// The run as a whole: it owns the root, reports results in the order of declaration, blames stray
// errors on the test that caused them, and sets the exit code.
import { invalidState } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import type { AbortSignalLike } from '../../engine/validate.ts';
import { process } from '../process/process.ts';
import { setImmediate } from '../timers/immediates.ts';
import type { Sink } from './events.ts';
import { type TestFailure, testFailure } from './failure.ts';
import { watchLimits } from './invocation.ts';
import { Report } from './report.ts';
import type { EarlierAttempts } from './reruns.ts';
import { isSelected } from './selection.ts';
import { type Settings, settingsFromFlags } from './settings.ts';
import { chooseSink } from './sinks.ts';
import { type Progress, runningTask, Task } from './task.ts';
import { locationOf, outcomeOf, subjectOf } from './task_events.ts';
import { placeOf } from './wording.ts';

const reruns = lazy(() => import('./reruns.ts'));

const stalled = 'Promise resolution is still pending but the event loop has already resolved';

/** How far the report has got in one task's children. */
interface Cursor {
  task: Task;
  next: number;
  reported: number;
  announced: boolean;
}

function innermostRunning(task: Task): Task[] {
  const running = task.children.filter((child) => child.state === 'running');
  return running.length === 0 && task.parent !== undefined ? [task] : running.flatMap(innermostRunning);
}

type SessionSettings = Settings & { sink: Sink };

let session: Session | undefined;

/** A process has one, made by its first test or hook unless a runner has opened it before. */
export function currentSession(): Session {
  return session ?? openSession({ ...settingsFromFlags(), sink: chooseSink() });
}

export function openSession(settings: SessionSettings): Session {
  if (session !== undefined) throw invalidState('This process is running tests already');
  return (session = new Session(settings));
}

export class Session implements Progress {
  readonly root: Task;
  readonly settings: Settings;
  readonly earlierAttempts: EarlierAttempts | undefined;
  entryFile: string | undefined = process.argv[1];
  /** Called once the report is complete. */
  onEnd: (() => unknown) | undefined;
  private readonly report: Report;
  private readonly cursors: Cursor[];
  private cancellation: TestFailure | undefined;
  private awaitsMoreFiles = false;
  private ended = false;

  constructor(settings: SessionSettings) {
    const { sink, only, timeout, rerunFile } = settings;
    this.settings = settings;
    this.earlierAttempts = rerunFile === undefined ? undefined : new (reruns().EarlierAttempts)(rerunFile);
    this.report = new Report(sink, settings);
    const location = this.entryFile === undefined ? undefined : { file: this.entryFile, line: 1, column: 1 };
    this.root = new Task(
      { kind: 'root', name: '<root>', options: { timeout }, body: undefined, location },
      undefined,
      this,
    );
    this.root.runsOnlyMarked = only;
    this.cursors = [{ task: this.root, next: 0, reported: 0, announced: true }];
    process.on('uncaughtException', (error: unknown) => this.blame(error, 'uncaughtException'));
    process.on('unhandledRejection', (error: unknown) => this.blame(error, 'unhandledRejection'));
    process.on('beforeExit', () => this.onIdleLoop());
    process.on('exit', () => void this.end());
    // Tests start once the file has declared them all, and its ticks and reactions have run.
    Promise.resolve()
      .then(() => {})
      .then(() => this.root.admitChildren());
  }

  /** The top-level after hooks wait for this. */
  async whileLoading(loadFiles: () => Promise<void>): Promise<void> {
    this.awaitsMoreFiles = true;
    await loadFiles();
    this.awaitsMoreFiles = false;
    this.wrapUpIfIdle();
  }

  cancelOn(signal: AbortSignalLike | undefined): void {
    watchLimits({ signal }, (failure) => {
      this.cancellation = failure;
      for (const child of this.root.children.toReversed()) child.stop(failure);
    });
  }

  queued(task: Task): void {
    if (this.report.wantsProgress && isSelected(task)) {
      this.report.emit({ type: 'test:enqueue', data: { ...subjectOf(task), type: task.kind } });
    }
    if (this.cancellation !== undefined) task.stop(this.cancellation);
  }

  started(task: Task): void {
    if (this.report.wantsProgress)
      this.report.emit({ type: 'test:dequeue', data: { ...subjectOf(task), type: task.kind } });
  }

  logged(task: Task, message: string, data: unknown): void {
    this.report.emit({ type: 'test:log', data: { ...subjectOf(task), message, data } });
  }

  finished(task: Task): void {
    if (task.isFailing) process.exitCode = 1;
    if (this.report.wantsProgress && task.state === 'finished') {
      const data = outcomeOf(task);
      data.details.passed = task.failure === undefined;
      this.report.emit({ type: 'test:complete', data });
    }
    this.advanceReport();
    if (task.parent === this.root) this.wrapUpIfIdle();
  }

  private wrapUpIfIdle(): void {
    if (!this.root.isIdle) return;
    // Not at exit: the after hooks may be what closes a server. Wait for a file that awaits each test to declare the next.
    setImmediate(async () => {
      if (!this.root.isIdle || this.awaitsMoreFiles) return;
      await this.root.runAfterHooks();
      if (!this.settings.forcesExit) return;
      await this.end();
      setImmediate(() => process.exit());
    });
  }

  private advanceReport(): void {
    const { cursors, report } = this;
    while (!this.ended) {
      const cursor = cursors[cursors.length - 1];
      const { task } = cursor;
      if (cursor.next < task.children.length) {
        const child = task.children[cursor.next];
        if (child.state === 'waiting') return;
        cursor.next++;
        cursors.push({ task: child, next: 0, reported: 0, announced: false });
        continue;
      }
      if (!task.isOver) return;
      if (task.state !== 'omitted') {
        for (const open of cursors) {
          if (!open.announced) report.emit({ type: 'test:start', data: subjectOf(open.task) });
          open.announced = true;
        }
        this.reportResult(task, cursor.reported, ++cursors[cursors.length - 2].reported);
      }
      cursors.pop();
    }
  }

  private reportResult(task: Task, childCount: number, number: number): void {
    const { report } = this;
    if (childCount > 0) {
      report.emit({ type: 'test:plan', data: { ...locationOf(task), nesting: task.nesting + 1, count: childCount } });
    }
    task.number = number;
    report.emit({ type: task.failure === undefined ? 'test:pass' : 'test:fail', data: outcomeOf(task) });
    for (const message of task.diagnostics) {
      report.emit({ type: 'test:diagnostic', data: { ...locationOf(task), message, level: 'info' } });
    }
  }

  private blame(error: unknown, event: 'uncaughtException' | 'unhandledRejection'): void {
    const task = runningTask.getStore();
    if (task !== undefined && !task.isOver) return task.stop(testFailure(error, event));
    // The file itself failed while declaring its tests, or nothing is left to report it.
    if (this.ended || (task === undefined && this.root.children.every((child) => child.state === 'waiting'))) {
      process.removeAllListeners('uncaughtException');
      return void process.nextTick(() => {
        throw error;
      });
    }
    const created = `generated asynchronous activity after the test ended. This activity created the error "${String(error)}"`;
    this.root.diagnostics.push(
      task === undefined
        ? `Error: A resource ${created} which triggered an ${event} event, caught by the test runner.`
        : `Error: Test "${task.name}" at ${placeOf(task.location)} ${created} and would have caused the test to fail, but instead triggered an ${event} event.`,
    );
    process.exitCode = 1;
    this.report.success = false;
  }

  /** With nothing left to wake them, the tests still running can never finish. */
  private onIdleLoop(): void {
    const stuck = innermostRunning(this.root).filter((task) => task.failure === undefined);
    if (stuck.length === 0) return void this.end();
    for (const task of stuck) task.stop(testFailure(stalled, 'cancelledByParent'));
    setImmediate(() => {});
  }

  private async end(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    const { root, report } = this;
    if (root.failure !== undefined) root.diagnostics.push(`Error: a top-level hook failed: ${root.failure.message}`);
    if (root.failure !== undefined || !root.isIdle) {
      process.exitCode ??= 1;
      report.success = false;
    }
    await report.end({ ...locationOf(root), nesting: 0 }, root.diagnostics);
    await this.onEnd?.();
  }
}
