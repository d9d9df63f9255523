// A node in the tree of tests: the root, a suite or a test. It runs its body and hooks, and starts its
// children as its concurrency allows. A suite's body runs when it is declared and only collects children.
import { currentContext, runInContext } from '../../engine/async_context.ts';
import { elapsedMs } from '../../engine/engine_binding.js';
import { throws } from '../assert/error_checks.ts';
import { AsyncLocalStorage } from '../async_hooks/async_local_storage.ts';
import { AbortController } from '../events/abort.ts';
import { SuiteContext, TestContext } from './contexts.ts';
import type { Declaration, Location, TestOptions } from './declaration.ts';
import { type TestFailure, testFailure } from './failure.ts';
import { type Body, type Hook, invoke, runHook, watchLimits } from './invocation.ts';
import type { MockTracker } from './mock_tracker.ts';
import { Plan } from './plan.ts';
import { isSelected } from './selection.ts';

export type HookName = 'before' | 'after' | 'beforeEach' | 'afterEach';

/** What the tree tells the session. */
export interface Progress {
  finished(task: Task): void;
  logged(task: Task, message: string): void;
}

/** The task whose code is running, however many callbacks later. */
export const runningTask = new AsyncLocalStorage<Task>();

const unfinished = 'test did not finish before its parent and was cancelled';

export class Task {
  readonly kind: Declaration['kind'];
  readonly name: string;
  readonly options: TestOptions;
  readonly location: Location | undefined;
  readonly parent: Task | undefined;
  readonly progress: Progress;
  readonly context: TestContext | SuiteContext;
  readonly children: Task[] = [];
  readonly diagnostics: string[] = [];
  state: 'waiting' | 'running' | 'finished' | 'omitted' = 'waiting';
  failure: TestFailure | undefined;
  /** The body has returned, so `failure` is the verdict unless a later hook fails. */
  judged = false;
  durationMs: number | undefined;
  skip: boolean | string;
  todo: boolean | string;
  plan: Plan | undefined;
  mock: MockTracker | undefined;
  /** It, or something in it, is marked `only`. */
  leadsToOnly = false;
  runsOnlyMarked = false;

  private readonly body: Body | undefined;
  private readonly concurrency: number;
  private readonly timeout: number | undefined;
  private readonly declaredIn = currentContext();
  private readonly hooks: Record<Exclude<HookName, 'before'>, Hook[]> = { after: [], beforeEach: [], afterEach: [] };
  private readonly beforeHooks: Hook[] = [];
  private readonly done = Promise.withResolvers<void>();
  private readonly stopped = Promise.withResolvers<void>();
  private controller: AbortController | undefined;
  /** What the children wait for: a suite's body, and before hooks. */
  private preparation: Promise<unknown> | undefined;
  private admitsChildren = false;
  private nextChild = 0;
  private runningChildren = 0;

  constructor({ kind, name, options, body, location }: Declaration, parent: Task | undefined, progress: Progress) {
    this.kind = kind;
    this.name = name;
    this.options = options;
    this.body = body;
    this.location = location;
    this.parent = parent;
    this.progress = progress;
    this.skip = options.skip === '' || (options.skip ?? false);
    this.todo = options.todo === '' || (options.todo ?? parent?.todo ?? false);
    const concurrency = options.concurrency ?? parent?.concurrency ?? 1;
    this.concurrency = concurrency === true ? Infinity : concurrency || 1;
    this.timeout = options.timeout ?? parent?.timeout;
    this.context = kind === 'suite' ? new SuiteContext(this) : new TestContext(this);
    if (options.plan !== undefined) this.plan = new Plan(options.plan, false);
  }

  get signal(): AbortController['signal'] {
    this.controller ??= new AbortController();
    if (this.state === 'finished') this.controller.abort();
    return this.controller.signal;
  }

  get isOver(): boolean {
    return this.state === 'finished' || this.state === 'omitted';
  }

  get isIdle(): boolean {
    return this.runningChildren === 0 && this.nextChild === this.children.length;
  }

  /** A failure that counts against the parent and the exit code. */
  get isFailing(): boolean {
    return this.failure !== undefined && !this.todo;
  }

  get expectsFailure(): unknown {
    return this.options.expectFailure ?? this.parent?.expectsFailure;
  }

  path(): string[] {
    return this.parent === undefined ? [] : [...this.parent.path(), this.name];
  }

  /** Resolves when the new child is over. In a suite it resolves at once, or a body that awaits it would never end. */
  add(declaration: Declaration): Promise<void> {
    if (this.isOver && this.parent !== undefined) return this.addTooLate(declaration);
    const child = new Task(declaration, this, this.progress);
    this.children.push(child);
    if (declaration.options.only) child.markOnly();
    if (child.kind === 'suite' && !child.skip) child.collect();
    this.startChildren();
    return this.kind === 'suite' ? Promise.resolve() : child.done.promise;
  }

  addHook(name: HookName, hook: Hook): void {
    const limited = { ...hook, timeout: hook.timeout ?? this.timeout };
    if (name !== 'before') this.hooks[name].push(limited);
    else if (this.state === 'waiting' && this.kind === 'suite') this.beforeHooks.push(limited);
    else this.prepare(() => runHook(limited, this.context));
  }

  /** Fails the task and stops waiting for its body. */
  stop(failure: TestFailure): void {
    if (this.isOver) return;
    this.failure ??= failure;
    this.stopped.resolve();
    if (this.state === 'waiting') this.finish();
  }

  admitChildren(): void {
    this.admitsChildren = true;
    this.startChildren();
  }

  /** Each runs once, though the root may get more. */
  async runAfterHooks(): Promise<void> {
    await this.runHooks(this.hooks.after.splice(0));
  }

  private addTooLate(declaration: Declaration): Promise<void> {
    let root: Task = this;
    while (root.parent !== undefined) root = root.parent;
    const orphan = new Task(declaration, root, this.progress);
    root.children.push(orphan);
    orphan.stop(testFailure('test could not be started because its parent finished', 'parentAlreadyFinished'));
    root.startChildren();
    return orphan.done.promise;
  }

  /** Inside a running test, `only` counts only after t.runOnly(true). */
  private markOnly(): void {
    this.leadsToOnly = true;
    if (this.parent === undefined || this.parent.kind === 'test') return;
    this.parent.runsOnlyMarked = true;
    this.parent.markOnly();
  }

  private collect(): void {
    this.prepare(async () =>
      runningTask.run(this, () => this.body && Reflect.apply(this.body, this.context, [this.context])),
    );
  }

  /** Steps run in order, the first at once. No child starts until all have ended. */
  private prepare(step: () => Promise<unknown>): void {
    const prepared = (this.preparation?.then(step) ?? step())
      .catch((error) => (this.failure ??= testFailure(error, 'testCodeFailure')))
      .then(() => {
        if (this.preparation !== prepared) return;
        this.preparation = undefined;
        this.startChildren();
      });
    this.preparation = prepared;
  }

  private startChildren(): void {
    while (this.admitsChildren && this.preparation === undefined && this.runningChildren < this.concurrency) {
      const child = this.children[this.nextChild];
      if (child === undefined) return;
      this.nextChild++;
      if (this.failure?.failureType === 'hookFailed')
        child.stop(this.kind === 'suite' ? testFailure(unfinished, 'cancelledByParent') : this.failure);
      if (child.state !== 'waiting') continue;
      this.runningChildren++;
      runInContext(child.declaredIn, () => runningTask.run(child, () => child.run()), undefined);
    }
  }

  private async run(): Promise<void> {
    this.state = 'running';
    if (this.preparation !== undefined) await this.preparation;
    const selected = isSelected(this);
    if (selected) {
      const start = elapsedMs();
      if (!this.skip) await this.perform();
      this.durationMs = elapsedMs() - start;
    }
    const parent = this.parent as Task;
    parent.runningChildren--;
    this.finish(selected ? 'finished' : 'omitted');
    parent.startChildren();
  }

  private async perform(): Promise<void> {
    // A suite's timeout is for each of its tests, unless it was given to the suite itself.
    const timeout = this.kind === 'suite' ? this.options.timeout : this.timeout;
    const endWatch = watchLimits({ timeout, signal: this.options.signal }, (failure) => this.stop(failure));
    try {
      if (this.failure === undefined) await Promise.race([this.stopped.promise, this.runBody()]);
    } catch (error) {
      this.failure ??= testFailure(error, 'testCodeFailure');
    }
    endWatch();
    this.admitsChildren = false;
    this.judge();
    await this.cancelChildren();
    await this.runHooks(this.kind === 'test' ? this.eachHooks('afterEach') : []);
    await this.runAfterHooks();
  }

  private async runBody(): Promise<void> {
    if (this.kind === 'test') {
      for (const hook of this.eachHooks('beforeEach')) await runHook(hook, this.context);
      this.admitChildren();
      if (this.body !== undefined) await invoke(this.body, this.context);
    } else {
      for (const hook of this.beforeHooks) await runHook(hook, this.context);
      this.admitChildren();
    }
    // The list may grow meanwhile.
    for (const child of this.children) await child.done.promise;
    await this.preparation;
    await this.plan?.check();
  }

  /** Outer hooks go first on the way in, and last on the way out. */
  private eachHooks(name: 'beforeEach' | 'afterEach'): Hook[] {
    if (this.parent === undefined) return [];
    const [outer, inner] = [this.parent.eachHooks(name), this.parent.hooks[name]];
    return name === 'beforeEach' ? [...outer, ...inner] : [...inner, ...outer];
  }

  private async runHooks(hooks: Hook[]): Promise<void> {
    for (const hook of hooks) await runHook(hook, this.context).catch((failure) => (this.failure ??= failure));
  }

  private async cancelChildren(): Promise<void> {
    if (this.failure !== undefined) this.controller?.abort();
    const pending = this.children.filter((child) => !child.isOver);
    for (const child of pending) child.stop(testFailure(unfinished, 'cancelledByParent'));
    for (const child of pending) await child.done.promise;
    const failed = this.children.filter((child) => child.isFailing).length;
    if (failed > 0) this.failure ??= testFailure(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed');
  }

  private judge(): void {
    this.judged = true;
    const expectation = this.expectsFailure;
    if (!expectation || this.kind !== 'test') return;
    const { failure } = this;
    this.failure =
      failure === undefined ? testFailure('test was expected to fail but passed', 'expectedFailure') : undefined;
    const { label, match = label === undefined ? expectation : undefined } = Object(expectation);
    if (failure === undefined || Object(match) !== match) return;
    try {
      throws.call(
        undefined,
        () => {
          throw failure.cause;
        },
        match,
      );
    } catch {
      this.failure = testFailure(
        'The test failed, but the error did not match the expected validation',
        'testCodeFailure',
      );
    }
  }

  private finish(state: 'finished' | 'omitted' = 'finished'): void {
    this.state = state;
    // Those of a suite that never ran.
    for (const child of this.children) {
      if (state === 'omitted') child.finish(state);
      else child.stop(testFailure(unfinished, 'cancelledByParent'));
    }
    this.controller?.abort();
    this.mock?.reset();
    this.done.resolve();
    this.progress.finished(this);
  }
}
