// The objects that a test's and a suite's functions are handed.
import { invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateFunction, validateNumber, validateObject, validateUint32 } from '../../engine/validate.ts';
import { process } from '../process/process.ts';
import { clearTimeout, setTimeout } from '../timers/timeouts.ts';
import { declare } from './declaration.ts';
import { testFailure } from './failure.ts';
import { type Body, type Limits, maxTimeout, validateLimits } from './invocation.ts';
import type { MockTracker } from './mock_tracker.ts';
import { Plan } from './plan.ts';
import type { HookName, Task } from './task.ts';

const assertions = lazy(() => import('./assertions.ts'));
const mocks = lazy(() => import('./mock_tracker.ts'));

export function addHook(task: Task, name: HookName, body: Body | undefined, limits: Limits = {}): void {
  validateLimits(limits);
  if (typeof body === 'function') task.addHook(name, { ...limits, body });
}

class Context {
  readonly #task: Task;

  constructor(task: Task) {
    this.#task = task;
  }

  get signal(): object {
    return this.#task.signal;
  }

  get name(): string {
    return this.#task.name;
  }

  get filePath(): string | undefined {
    return this.#task.entryFile;
  }

  get fullName(): string {
    return this.#task.path().join(' > ') || this.#task.name;
  }

  get passed(): boolean {
    return this.#task.judged && this.#task.failure === undefined;
  }

  get attempt(): number {
    return this.#task.standing?.attempt ?? 0;
  }

  diagnostic(message: string): void {
    this.#task.diagnostics.push(`${message}`);
  }

  log(message: string, data?: unknown): void {
    this.#task.progress.logged(this.#task, `${message}`, data);
  }
}

export class SuiteContext extends Context {}

export class TestContext extends Context {
  readonly #task: Task;
  #assertions: object | undefined;

  constructor(task: Task) {
    super(task);
    this.#task = task;
  }

  get error(): Error | null {
    return this.#task.failure ?? null;
  }

  get tags(): readonly string[] {
    return this.#task.tags;
  }

  get workerId(): number | undefined {
    return Number(process.env.NODE_TEST_WORKER_ID) || undefined;
  }

  get assert(): object {
    return (this.#assertions ??= assertions().assertionsFor(this, () => this.#task.plan?.count()));
  }

  get mock(): MockTracker {
    return (this.#task.mock ??= new (mocks().MockTracker)());
  }

  plan(count: number, options: { wait?: unknown } = {}): void {
    if (this.#task.plan !== undefined) throw testFailure('cannot set plan more than once', 'testCodeFailure');
    validateUint32(count, 'count');
    validateObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait === 'number') validateNumber(wait, 'options.wait', 0, maxTimeout);
    else if (typeof wait !== 'boolean') throw invalidArgType('options.wait', ['boolean', 'number'], wait);
    this.#task.plan = new Plan(count, wait);
  }

  runOnly(shouldRunOnly: boolean): void {
    this.#task.runsOnlyMarked = Boolean(shouldRunOnly);
  }

  skip(message?: string): void {
    this.#task.skip = message || true;
  }

  todo(message?: string): void {
    this.#task.todo = message || true;
  }

  test(...args: unknown[]): Promise<void> {
    this.#task.plan?.count();
    return this.#task.add(declare('test', args));
  }

  before(body?: Body, limits?: Limits): void {
    addHook(this.#task, 'before', body, limits);
  }

  after(body?: Body, limits?: Limits): void {
    addHook(this.#task, 'after', body, limits);
  }

  beforeEach(body?: Body, limits?: Limits): void {
    addHook(this.#task, 'beforeEach', body, limits);
  }

  afterEach(body?: Body, limits?: Limits): void {
    addHook(this.#task, 'afterEach', body, limits);
  }

  /** Polls until `condition` stops throwing. */
  waitFor(condition: () => unknown, options: { interval?: number; timeout?: number } = {}): Promise<unknown> {
    validateFunction(condition, 'condition');
    validateObject(options, 'options');
    const { interval = 50, timeout = 1000 } = options;
    validateNumber(interval, 'options.interval', 0, maxTimeout);
    validateNumber(timeout, 'options.timeout', 0, maxTimeout);
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    let last: ErrorOptions | undefined;
    let expired = false;
    const deadline = setTimeout(() => {
      expired = true;
      reject(new Error('waitFor() timed out', last));
    }, timeout);
    const attempt = async () => {
      try {
        if (!expired) resolve(await condition());
        clearTimeout(deadline);
      } catch (cause) {
        last = { cause };
        setTimeout(attempt, interval).unref();
      }
    };
    attempt();
    return promise;
  }
}
