// A node in the tree of tests: the root, a suite or a test. It runs its body and hooks, and starts its
// children as its concurrency allows. A suite's body runs when it is declared and only collects children.
import { currentContext, runInContext } from '../../engine/async_context.ts';
import { elapsedMs } from '../../engine/engine_binding.js';
import { lazy } from '../../engine/lazy.ts';
import { AsyncLocalStorage } from '../async_hooks/async_local_storage.ts';
import type { AbortController } from '../events/abort.ts';
import { SuiteContext, TestContext } from './contexts.ts';
import type { Declaration, Location, TestOptions } from './declaration.ts';
import { type TestFailure, testFailure } from './failure.ts';
import { type Body, type Hook, invoke, runHook, watchLimits } from './invocation.ts';
import type { MockTracker } from './mock_tracker.ts';
import { Plan } from './plan.ts';
import { draw } from './random_order.ts';
import type { EarlierAttempts, Standing } from './reruns.ts';
import { isSelected } from './selection.ts';
import type { Settings } from './settings.ts';

const errorChecks = lazy(() => import('../assert/error_checks.ts'));
const aborts = lazy(() => import('../events/abort.ts'));

export type HookName = 'before' | 'after' | 'beforeEach' | 'afterEach';

/** What the tree tells the session, and asks of it. */
export interface Progress {
  readonly settings: Settings;
  readonly earlierAttempts: EarlierAttempts | undefined;
  /** The test file that is being loaded. */
  readonly entryFile: string | undefined;
  queued(task: Task): void;
  started(task: Task): void;
  finished(task: Task): void;
  logged(task: Task, message: string, data: unknown): void;
}

/** The task whose code is running, however many callbacks later. */
export const runningTask = new AsyncLocalStorage<Task>();

const unfinished = 'test did not finish before its parent and was cancelled';
const none: readonly never[] = Object.freeze([]);
let nextId = 0;

export class Task {
  readonly id = nextId++;
  readonly kind: Declaration['kind'];
  readonly name: string;
  readonly options: TestOptions;
  readonly location: Location | undefined;
  readonly parent: Task | undefined;
  /** The root's is -1. */
  readonly nesting: number;
  readonly entryFile: string | undefined;
  /** Its own and its ancestors'. */
  readonly tags: readonly string[];
  readonly progress: Progress;
  /** Defined if failures are rerun. */
  readonly standing: Standing | undefined;
  readonly context: TestContext | SuiteContext;
  readonly children: Task[] = [];
  readonly diagnostics: string[] = [];
  state: 'waiting' | 'running' | 'finished' | 'omitted' = 'waiting';
  failure: TestFailure | undefined;
  /** The body has returned, so `failure` is the verdict unless a later hook fails. */
  judged = false;
  durationMs = 0;
  /** Its place, from 1, among its siblings that are reported. */
  number = 0;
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
  private hooks: Record<HookName, Hook[]> | undefined;
  private done: PromiseWithResolvers<void> | undefined;
  /** Ends the wait for its body. */
  private release: (() => void) | undefined;
  private controller: AbortController | undefined;
  /** What the children wait for: a suite's body, and before hooks. */
  private preparation: Promise<unknown> | undefined;
  private admitsChildren = false;
  private queuedChildren = 0;
  private numberedChildren = 0;
  private nextChild = 0;
  private runningChildren = 0;

  constructor(declaration: Declaration, parent: Task | undefined, progress: Progress) {
    const { kind, name, options, body, location } = declaration;
    const standing = parent && progress.earlierAttempts?.standingOf(declaration, parent.standing);
    this.standing = standing;
    this.kind = kind;
    this.name = name;
    this.options = options;
    this.body = this.hasPassedBefore ? () => standing?.children.map((child) => this.add(child)) : body;
    this.location = location;
    this.parent = parent;
    this.progress = progress;
    this.nesting = (parent?.nesting ?? -2) + 1;
    this.entryFile = parent?.parent === undefined ? progress.entryFile : parent.entryFile;
    const inherited = parent?.tags ?? none;
    this.tags = options.tags
      ? Object.freeze([...new Set([...inherited, ...options.tags.map((tag) => tag.toLowerCase())])])
      : inherited;
    this.skip = options.skip === '' || (options.skip ?? false);
    this.todo = options.todo === '' || (options.todo ?? parent?.todo ?? false);
    const concurrency = options.concurrency ?? parent?.concurrency ?? 1;
    this.concurrency = concurrency === true ? Infinity : concurrency || 1;
    this.timeout = options.timeout ?? parent?.timeout;
    this.context = kind === 'suite' ? new SuiteContext(this) : new TestContext(this);
    if (options.plan !== undefined && !this.hasPassedBefore) this.plan = new Plan(options.plan, false);
  }

  get signal(): AbortController['signal'] {
    this.controller ??= new (aborts().AbortController)();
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

  private get hasPassedBefore(): boolean {
    return this.standing?.passedOnAttempt !== undefined;
  }

  private get whenOver(): Promise<void> {
    return this.isOver ? Promise.resolve() : (this.done ??= Promise.withResolvers()).promise;
  }

  path(): string[] {
    return this.parent === undefined ? [] : [...this.parent.path(), this.name];
  }

  /** Resolves when the new child is over. In a suite it resolves at once, or a body that awaits it would never end. */
  add(declaration: Declaration): Promise<void> {
    if (this.isOver && this.parent !== undefined) return this.addTooLate(declaration);
    if (declaration.options.only && this.progress.settings.forbidsOnly) {
      throw testFailure('The only option is not allowed when forbidOnly is enabled', 'testCodeFailure');
    }
    const child = new Task(declaration, this, this.progress);
    this.children.push(child);
    if (declaration.options.only) child.markOnly();
    if (child.kind === 'suite' && !child.skip) child.collect();
    this.startChildren();
    return this.kind === 'suite' ? Promise.resolve() : child.whenOver;
  }

  addHook(name: HookName, hook: Hook): void {
    const limited = { ...hook, timeout: hook.timeout ?? this.timeout };
    this.hooks ??= { before: [], after: [], beforeEach: [], afterEach: [] };
    if (name !== 'before' || (this.state === 'waiting' && this.kind === 'suite')) this.hooks[name].push(limited);
    else this.prepare(() => runHook(limited, this.context));
  }

  /** Fails the task and stops waiting for its body. */
  stop(failure: TestFailure): void {
    if (this.isOver) return;
    this.failure ??= failure;
    this.release?.();
    if (this.state === 'waiting') this.finish();
  }

  admitChildren(): void {
    this.admitsChildren = true;
    this.startChildren();
  }

  /** Each runs once, though the root may get more. */
  async runAfterHooks(): Promise<void> {
    await this.runHooks(this.hooks?.after.splice(0) ?? none);
  }

  private addTooLate(declaration: Declaration): Promise<void> {
    let root: Task = this;
    while (root.parent !== undefined) root = root.parent;
    const orphan = new Task(declaration, root, this.progress);
    root.children.push(orphan);
    orphan.stop(testFailure('test could not be started because its parent finished', 'parentAlreadyFinished'));
    root.startChildren();
    return orphan.whenOver;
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
    while (this.admitsChildren && this.preparation === undefined) {
      while (this.queuedChildren < this.children.length) this.progress.queued(this.children[this.queuedChildren++]);
      if (this.runningChildren >= this.concurrency || this.nextChild === this.children.length) return;
      const child = this.takeNextChild();
      if (this.failure?.failureType === 'hookFailed')
        child.stop(this.kind === 'suite' ? testFailure(unfinished, 'cancelledByParent') : this.failure);
      if (child.state !== 'waiting') continue;
      this.runningChildren++;
      runInContext(child.declaredIn, () => runningTask.run(child, () => child.run()), undefined);
    }
  }

  /** The report follows the list, so a child that is drawn moves to its place there. */
  private takeNextChild(): Task {
    const { children } = this;
    const { randomSeed } = this.progress.settings;
    const next = this.nextChild++;
    const drawn =
      randomSeed === undefined ? next : next + draw(randomSeed, children[next].name, children.length - next);
    if (drawn !== next && children[next].state === 'waiting' && children[drawn].state === 'waiting') {
      [children[next], children[drawn]] = [children[drawn], children[next]];
    }
    return children[next];
  }

  private async run(): Promise<void> {
    this.state = 'running';
    if (this.preparation !== undefined) await this.preparation;
    const selected = isSelected(this);
    // Awaited even when there is nothing to do, or a long run of skipped tests would start each other recursively.
    if (!selected || this.skip) await undefined;
    if (selected) {
      this.number = ++(this.parent as Task).numberedChildren;
      this.progress.started(this);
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
    if (this.failure === undefined) {
      const { promise, resolve } = Promise.withResolvers<void>();
      this.release = resolve;
      this.runBody().then(resolve, (error) => this.stopBody(error));
      await promise;
    }
    this.release = undefined;
    endWatch?.();
    this.admitsChildren = false;
    this.judge();
    if (this.failure !== undefined) this.controller?.abort();
    if (this.children.length > 0) await this.cancelChildren();
    const afterEach = this.kind === 'test' ? this.eachHooks('afterEach') : none;
    if (afterEach.length > 0) await this.runHooks(afterEach);
    if (this.hooks !== undefined) await this.runAfterHooks();
  }

  /** What a body throws after it has been given up on does not count. */
  private stopBody(error: unknown): void {
    if (this.release !== undefined) this.stop(testFailure(error, 'testCodeFailure'));
  }

  private async runBody(): Promise<void> {
    const before = this.kind === 'test' ? this.eachHooks('beforeEach') : (this.hooks?.before ?? none);
    for (const hook of before) await runHook(hook, this.context);
    this.admitChildren();
    if (this.kind === 'test' && this.body !== undefined) await invoke(this.body, this.context);
    // The list may grow meanwhile.
    for (let i = 0; i < this.children.length; i++) while (!this.children[i].isOver) await this.children[i].whenOver;
    if (this.preparation !== undefined) await this.preparation;
    if (this.plan !== undefined) await this.plan.check();
  }

  /** Outer hooks go first on the way in, and last on the way out. */
  private eachHooks(name: 'beforeEach' | 'afterEach'): readonly Hook[] {
    if (this.parent === undefined || this.hasPassedBefore) return none;
    const outer = this.parent.eachHooks(name);
    const inner = this.parent.hooks?.[name];
    if (inner === undefined) return outer;
    return name === 'beforeEach' ? outer.concat(inner) : inner.concat(outer);
  }

  private async runHooks(hooks: readonly Hook[]): Promise<void> {
    for (const hook of hooks) await runHook(hook, this.context).catch((failure) => (this.failure ??= failure));
  }

  private async cancelChildren(): Promise<void> {
    const pending = this.children.filter((child) => !child.isOver);
    for (const child of pending) child.stop(testFailure(unfinished, 'cancelledByParent'));
    for (const child of pending) await child.whenOver;
    const failed = this.children.filter((child) => child.isFailing).length;
    if (failed > 0) this.failure ??= testFailure(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed');
  }

  private judge(): void {
    this.judged = true;
    const expectation = this.expectsFailure;
    if (!expectation || this.kind !== 'test' || this.hasPassedBefore) return;
    const { failure } = this;
    this.failure =
      failure === undefined ? testFailure('test was expected to fail but passed', 'expectedFailure') : undefined;
    const { label, match = label === undefined ? expectation : undefined } = Object(expectation);
    if (failure === undefined || Object(match) !== match) return;
    try {
      errorChecks().throws.call(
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
    if (state === 'finished') this.number ||= ++(this.parent as Task).numberedChildren;
    // Those of a suite that never ran.
    for (const child of this.children) {
      if (state === 'omitted') child.finish(state);
      else if (!child.isOver) child.stop(testFailure(unfinished, 'cancelledByParent'));
    }
    this.controller?.abort();
    this.mock?.reset();
    this.done?.resolve();
    this.progress.finished(this);
  }
}
