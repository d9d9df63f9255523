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
