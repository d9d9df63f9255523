// The tools change neither a program's order nor its output.
const assert = require('node:assert/strict');
const { test } = require('../../tests/harness.cjs');
const { program } = require('./marked_program.cjs');

const { run } = program(`const { AsyncLocalStorage, createHook, executionAsyncId } = require('async_hooks');
  const storage = new AsyncLocalStorage();
  const types = [];
  const log = (name) => () => console.log(name, storage.getStore(), executionAsyncId() > 1);
  process.on('uncaughtException', log('caught')).on('beforeExit', log('beforeExit'));
  function queueAll(store) {
    storage.enterWith(store);
    setTimeout(log('timer'));
    setImmediate(log('immediate'));
    Promise.resolve().then(log('then')).then(log('then again'));
    queueMicrotask(log('microtask'));
    process.nextTick(() => { throw new Error('x'); });
    process.nextTick(log('tick'));
  }
  require('fs').stat('.', () => {
    queueAll('before hooks');
    createHook({ init: (id, type) => types.push(type) }).enable();
    queueAll('with hooks');
    console.log(types.join());
  });`);

for (const flags of [
  '--trace-loop',
  '--stalls',
  '--why-alive=0',
  '--cpu-prof',
  '--trace-loop=t.json --stalls=1 --why-alive',
]) {
  test(`${flags} keeps order, async context and async hooks`, () => {
    const plain = run().stdout;
    assert.match(plain, /immediate with hooks true/);
    assert.equal(run(...flags.split(' ')).stdout, plain);
  });
}

test('a worker has tools of its own, which finish when it is terminated', () => {
  const { run, dir, line } = program(`const { Worker, isMainThread, parentPort } = require('worker_threads');
    if (isMainThread) {
      const worker = new Worker(__filename).on('message', () => worker.terminate());
    } else {
      for (const end = Date.now() + 300; Date.now() < end; ); // blocks
      setImmediate(() => { parentPort.postMessage(0); for (;;); });
    }`);
  const { status, stderr } = run('--stalls', '--trace-loop=t.json', '--why-alive', '--cpu-prof');
  assert.equal(status, 0, stderr);
  assert.match(stderr, RegExp(`rondo, thread \\d+: .* by computation\n +at main.cjs:${line('blocks')}:`));
  const written = require('node:fs')
    .readdirSync(dir)
    .filter((name) => name !== 'main.cjs');
  assert.equal(written.length, 4);
  for (const name of written) assert.ok(JSON.parse(require('node:fs').readFileSync(`${dir}/${name}`)), name);
});
