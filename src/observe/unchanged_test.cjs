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
