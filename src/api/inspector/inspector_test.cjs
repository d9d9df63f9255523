const assert = require('node:assert/strict');
const inspector = require('node:inspector');
const { Session } = require('node:inspector/promises');
const { test } = require('../../../tests/harness.cjs');

const session = new Session();
session.connect();

test('a callback runs at once, and a method that is not built says so', () => {
  const plain = new inspector.Session();
  assert.throws(() => plain.post('Profiler.enable'), { code: 'ERR_INSPECTOR_NOT_CONNECTED' });
  plain.connect();
  const codes = [];
  for (const method of ['Profiler.start', 'Profiler.enable', 'Profiler.takePreciseCoverage', 'Runtime.toString']) {
    plain.post(method, (error) => codes.push(error?.code));
  }
  const notBuilt = 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM';
  assert.deepEqual(codes, ['ERR_INSPECTOR_COMMAND', undefined, notBuilt, notBuilt]);
});

test('a CPU profile is taken, and a disconnection ends one', async () => {
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  const { profile } = await session.post('Profiler.stop');
  assert.equal(profile.nodes[0].callFrame.functionName, '(root)');
  await session.post('Profiler.start');
  session.disconnect();
  session.connect();
  await assert.rejects(session.post('Profiler.stop'), /No recording profiles/);
});

test('a heap snapshot comes in chunks, and sampling finds who allocates', async () => {
  let text = '';
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ params }) => (text += params.chunk));
  await session.post('HeapProfiler.takeHeapSnapshot');
  assert.ok(JSON.parse(text).snapshot.node_count > 1000);
  await session.post('HeapProfiler.startSampling', { samplingInterval: 1024 });
  const hoard = () => Array.from({ length: 1e4 }, () => ({}));
  globalThis.kept = hoard();
  assert.match(JSON.stringify(await session.post('HeapProfiler.stopSampling')), /hoard/);
});

test('garbage is collected on request', async () => {
  const weak = new WeakRef({});
  await new Promise(setImmediate);
  await session.post('HeapProfiler.collectGarbage');
  assert.equal(weak.deref(), undefined);
});

test('an expression gives its value, or what it threw', async () => {
  const evaluate = (expression, options) => session.post('Runtime.evaluate', { expression, ...options });
  assert.deepEqual(await evaluate('2 + 2'), { result: { type: 'number', value: 4, description: '4' } });
  const { result } = await evaluate('Promise.resolve({ a: [1] })', { awaitPromise: true, returnByValue: true });
  assert.deepEqual(result, { type: 'object', value: { a: [1] } });
  assert.equal((await evaluate('missing')).exceptionDetails.exception.className, 'ReferenceError');
});
