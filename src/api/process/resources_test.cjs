const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test, scratchDir } = require('../../../tests/harness.cjs');

const count = (type) => process.getActiveResourcesInfo().filter((each) => each === type).length;

test('handles count while they are open and referenced', async () => {
  const watcher = fs.watch(scratchDir());
  const server = net.createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  assert.deepEqual([count('FSEventWrap'), count('TCPServerWrap')], [1, 1]);
  assert.ok(process._getActiveHandles().includes(server) && process._getActiveHandles().includes(watcher));
  server.unref();
  assert.ok(!process._getActiveHandles().includes(server));
  assert.equal(count('TCPServerWrap'), 0);
  server.close();
  watcher.close();
});

test('requests count until they are answered', async () => {
  const answered = new Promise((done) => fs.stat('.', done));
  assert.deepEqual(
    process._getActiveRequests().map((request) => request.constructor.name),
    ['FSReqCallback'],
  );
  await answered;
  await new Promise(setImmediate);
  assert.equal(count('FSReqCallback'), 0);
});

test('async_hooks sees signals, children, watchers, workers and ports by type, and whether each holds the loop', () => {
  const held = new Map();
  const init = (_id, type, _trigger, resource) => resource.hasRef && held.set(type, resource);
  const hook = require('node:async_hooks').createHook({ init }).enable();
  process.on('SIGWINCH', () => {});
  const child = require('node:child_process').spawn('true', { stdio: 'ignore' });
  const watcher = require('node:fs').watch(__dirname);
  const worker = new (require('node:worker_threads').Worker)('', { eval: true });
  hook.disable();
  const holding = () => ['SIGNALWRAP', 'PROCESSWRAP', 'FSEVENTWRAP', 'WORKER'].map((type) => held.get(type).hasRef());
  assert.deepEqual(holding(), [false, true, true, true]);
  child.unref();
  watcher.close();
  worker.unref();
  assert.deepEqual(holding(), [false, false, false, false]);
  assert.ok(held.has('MESSAGEPORT'));
});
