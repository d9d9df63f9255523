const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { channel, subscribe, tracingChannel, unsubscribe } = require('node:diagnostics_channel');
const { test } = require('../../../tests/harness.cjs');

test('a subscriber hears messages until it leaves, even from inside one', () => {
  const heard = [];
  const once = (message, name) => heard.push([message, name, unsubscribe(name, once)]);
  subscribe('news', once);
  channel('news').publish(1);
  channel('news').publish(2);
  assert.deepEqual(heard, [[1, 'news', true]]);
  assert.equal(channel('news').hasSubscribers, false);
});

test('a traced promise reports each stage, inside the bound store', async () => {
  const stages = ['start', 'end', 'error', 'asyncStart', 'asyncEnd'];
  const seen = [];
  const storage = new AsyncLocalStorage();
  const traced = tracingChannel('work');
  traced.start.bindStore(storage, ({ id }) => id);
  traced.subscribe(Object.fromEntries(stages.map((stage) => [stage, () => seen.push(stage + storage.getStore())])));
  await assert.rejects(
    traced.tracePromise(() => Promise.reject(new Error('no')), { id: 7 }),
    /no/,
  );
  assert.deepEqual(
    seen,
    stages.map((stage) => `${stage}7`),
  );
});
