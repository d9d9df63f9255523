// The run as a whole: it owns the root, reports results in the order of declaration, blames stray
// errors on the test that caused them, and sets the exit code.
import { hasFlag, optionValue } from '../../engine/options.ts';
import { process } from '../process/process.ts';
import { setImmediate } from '../timers/immediates.ts';
import { testFailure } from './failure.ts';
import { chooseReporter, placeOf, type Reporter } from './reporter.ts';
import { Tally } from './tally.ts';
import { type Progress, runningTask, Task } from './task.ts';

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

export class Session implements Progress {
  readonly root: Task;
  private readonly reporter: Reporter = chooseReporter();
  private readonly tally = new Tally();
  private readonly cursors: Cursor[];
  private ended = false;

  constructor() {
    const location = { file: process.argv[1] ?? '', line: 1, column: 1 };
    const options = { timeout: Number(optionValue('--test-timeout')) || undefined };
    this.root = new Task({ kind: 'root', name: '<root>', options, body: undefined, location }, undefined, this);
    this.root.runsOnlyMarked = hasFlag('--test-only');
    this.cursors = [{ task: this.root, next: 0, reported: 0, announced: true }];
    process.on('uncaughtException', (error: unknown) => this.blame(error, 'uncaughtException'));
    process.on('unhandledRejection', (error: unknown) => this.blame(error, 'unhandledRejection'));
    process.on('beforeExit', () => this.onIdleLoop());
    process.on('exit', () => this.end());
    // Tests start once the file has declared them all, and its ticks and reactions have run.
    Promise.resolve()
      .then(() => {})
      .then(() => this.root.admitChildren());
  }

  logged(task: Task, message: string): void {
    this.reporter.note(message, Math.max(task.path().length - 1, 0));
  }

  finished(task: Task): void {
    if (task.isFailing) process.exitCode = 1;
    this.advanceReport();
    if (task.parent !== this.root || !this.root.isIdle) return;
    // Not at exit: the after hooks may be what closes a server. Wait for a file that awaits each test to declare the next.
    setImmediate(async () => {
      if (!this.root.isIdle) return;
      await this.root.runAfterHooks();
      if (hasFlag('--test-force-exit')) process.exit();
    });
  }

  private advanceReport(): void {
    const { cursors, reporter } = this;
    for (;;) {
      const cursor = cursors.at(-1) as Cursor;
      const child = cursor.task.children[cursor.next];
      if (child !== undefined) {
        if (child.state === 'waiting') return;
        cursor.next++;
        cursors.push({ task: child, next: 0, reported: 0, announced: false });
        continue;
      }
      if (!cursor.task.isOver) return;
      cursors.pop();
      if (cursor.task.state === 'omitted') continue;
      for (const [depth, outer] of cursors.entries()) {
        if (!outer.announced) reporter.open(outer.task, depth - 1);
        outer.announced = true;
      }
      this.tally.count(cursor.task);
      const depth = cursors.length - 1;
      reporter.result(cursor.task, depth, ++(cursors[depth] as Cursor).reported, cursor.reported);
      for (const message of cursor.task.diagnostics) reporter.note(message, depth);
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
        : `Error: Test "${task.name}" at ${placeOf(task)} ${created} and would have caused the test to fail, but instead triggered an ${event} event.`,
    );
    process.exitCode = 1;
  }

  /** With nothing left to wake them, the tests still running can never finish. */
  private onIdleLoop(): void {
    const stuck = innermostRunning(this.root).filter((task) => task.failure === undefined);
    if (stuck.length === 0) return this.end();
    for (const task of stuck) task.stop(testFailure(stalled, 'cancelledByParent'));
    setImmediate(() => {});
  }

  private end(): void {
    if (this.ended) return;
    this.ended = true;
    const { root, reporter } = this;
    if (root.failure !== undefined) root.diagnostics.push(`Error: a top-level hook failed: ${root.failure.message}`);
    if (root.failure !== undefined || !root.isIdle) process.exitCode ??= 1;
    reporter.end((this.cursors[0] as Cursor).reported, [...root.diagnostics, ...this.tally.totals()]);
  }
}
