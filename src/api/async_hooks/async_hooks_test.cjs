const assert = require('node:assert/strict');
const { AsyncLocalStorage, AsyncResource, createHook, executionAsyncId } = require('node:async_hooks');
const fs = require('node:fs');
const { test, runScript } = require('../../../tests/harness.cjs');

const schedulers = [
  setTimeout,
  setImmediate,
  process.nextTick,
  queueMicrotask,
  (callback) => Promise.resolve().then(callback),
  (callback) => fs.readFile(__filename, callback),
  (callback) => fs.readdir(__dirname, callback),
];

async function checkEveryScheduler() {
  const storage = new AsyncLocalStorage();
  const read = (schedule) => new Promise((resolve) => schedule(() => resolve(storage.getStore())));
  const seen = await Promise.all(schedulers.map((schedule, index) => storage.run(index, read, schedule)));
  assert.deepEqual(seen, [...schedulers.keys()]);
  assert.deepEqual(
    await Promise.all(schedulers.map(read)),
    schedulers.map(() => undefined),
  );
}

test('a store follows every kind of callback, and no other', checkEveryScheduler);

test('storages are independent, and run() restores only its own', () => {
  const [a, b] = [new AsyncLocalStorage({ defaultValue: 'none' }), new AsyncLocalStorage()];
  a.run(1, () => {
    assert.deepEqual(
      b.run(2, () => a.run(3, () => [a.getStore(), b.getStore()])),
      [3, 2],
    );
    assert.throws(() => a.run(4, assert.fail));
    assert.equal(a.getStore(), 1);
    b.enterWith(5);
  });
  assert.deepEqual([a.getStore(), b.getStore()], ['none', 5]);
});

test('a bound function runs in the context that bound it', () => {
  const storage = new AsyncLocalStorage();
  const bound = storage.run('binder', () => AsyncResource.bind(() => storage.getStore()));
  assert.deepEqual(
    storage.run('caller', () => [bound(), storage.getStore()]),
    ['binder', 'caller'],
  );
});

test('hooks see each callback between its before and after', async () => {
  const events = new Map();
  const hook = createHook({
    init: (id) => events.set(id, ['init']),
    before: (id) => events.get(id)?.push('before'),
    after: (id) => events.get(id)?.push('after'),
  }).enable();
  for (const schedule of schedulers) {
    const id = await new Promise((resolve) => schedule(() => resolve(executionAsyncId())));
    await new Promise(setImmediate);
    assert.deepEqual(events.get(id), ['init', 'before', 'after']);
  }
  await checkEveryScheduler();
  hook.disable();
});

test('a destroy hook hears of finished I/O, so that a map by id does not grow', () => {
  const program = () => {
    const live = new Set();
    const init = (id, type) => type === 'Timeout' || live.add(id);
    require('node:async_hooks')
      .createHook({ init, destroy: (id) => live.delete(id) })
      .enable();
    for (let i = 0; i < 5; i++) require('node:fs').readdir('/', () => {});
    const made = live.size;
    const watch = setInterval(() => (live.size === 0 ? clearInterval(watch) : gc()), 1);
    process.on('exit', () => require('node:fs').writeSync(1, `${made}`));
  };
  assert.equal(runScript(program, { flags: ['--expose-gc'] }).stdout, '5');
});

test('callbacks have ids and resources of their own with no hook enabled', () => {
  const program = () => {
    const hooks = require('node:async_hooks');
    const outer = hooks.executionAsyncId();
    const timer = setTimeout(() => {
      console.log(hooks.executionAsyncId() > outer, hooks.triggerAsyncId(), hooks.executionAsyncResource() === timer);
    });
  };
  assert.equal(runScript(program).stdout, 'true 1 true\n');
});

test('a hook that throws ends the process with its error', () => {
  const { status, stderr } = runScript(`
    require('node:async_hooks').createHook({ init() { throw new Error('from the hook'); } }).enable();
    process.on('exit', () => process.nextTick(() => {}));
    setTimeout(() => {});`);
  assert.equal(status, 1);
  assert.match(stderr, /Error: from the hook/);
});
