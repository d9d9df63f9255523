// node:test, for the tests of one process. Nothing is set up until the first test or hook is declared.
import { notBuilt } from '../../engine/errors.ts';
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { register } from './assertions.ts';
import { addHook } from './contexts.ts';
import { declare, type TestOptions } from './declaration.ts';
import type { Body, Limits } from './invocation.ts';
import { Session } from './session.ts';
import { type HookName, runningTask, type Task } from './task.ts';

const mocks = lazy(() => import('./mock_tracker.ts'));

let session: Session | undefined;

function currentParent(): Task {
  return runningTask.getStore() ?? (session ??= new Session()).root;
}

function declarer(kind: 'suite' | 'test') {
  const variant = (overrides?: TestOptions) =>
    function test(...args: unknown[]): Promise<void> {
      return currentParent().add(declare(kind, args, overrides));
    };
  return Object.assign(variant(), {
    expectFailure: variant({ expectFailure: true }),
    skip: variant({ skip: true }),
    todo: variant({ todo: true }),
    only: variant({ only: true }),
  });
}

const hook = (name: HookName) => (body?: Body, limits?: Limits) => addHook(currentParent(), name, body, limits);
const lacking = (feature: string) => (): never => {
  throw notBuilt(feature);
};

const test = declarer('test');
const suite = declarer('suite');

Object.assign(test, {
  after: hook('after'),
  afterEach: hook('afterEach'),
  before: hook('before'),
  beforeEach: hook('beforeEach'),
  describe: suite,
  getTestContext: () => runningTask.getStore()?.context,
  it: test,
  run: lacking('run() of node:test'),
  suite,
  test,
  snapshot: {
    setDefaultSnapshotSerializers: lacking('snapshot testing'),
    setResolveSnapshotPath: lacking('snapshot testing'),
  },
  assert: { register },
});

export default defineLazy(test, { mock: () => new (mocks().MockTracker)() });
