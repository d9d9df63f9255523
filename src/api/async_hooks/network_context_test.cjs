// Packages such as cls-hooked carry a context with createHook. A shared connection must not lend one request's
// context to another.
const assert = require('node:assert/strict');
const { AsyncResource, createHook, executionAsyncResource } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const { test } = require('../../../tests/harness.cjs');

const owners = new WeakMap();
const owner = () => owners.get(executionAsyncResource());
const live = new Set();
createHook({
  init(id, type, _trigger, resource) {
    owners.set(resource, owner());
    if (type.startsWith('HTTP') && type !== 'HTTP2SETTINGS') live.add(id);
  },
  destroy: (id) => live.delete(id),
}).enable();

function runAs(name, act) {
  const resource = new AsyncResource('owner');
  owners.set(resource, name);
  return resource.runInAsyncScope(act);
}

function noteOwners(seen, emitter, ...events) {
  for (const event of events) emitter.on(event, () => seen.add(owner()));
}

const closed = (emitter) => new Promise((resolve) => emitter.on('close', resolve));

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

async function close(server) {
  await once(server.close(), 'close');
  for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
  assert.deepEqual([...live], []);
}

test('requests that share a socket keep their own contexts, at both ends', async () => {
  const paths = ['/first', '/second', '/dropped', '/last'];
  const served = [];
  const server = http.createServer((request, response) => {
    owners.set(executionAsyncResource(), request.url);
    const seen = new Set();
    served.push(seen);
    noteOwners(seen, request, 'data', 'end');
    request.on('end', () => (request.url === '/dropped' ? response.destroy() : response.end('answer')));
  });
  const origin = await listen(server);
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  async function post(path) {
    const seen = new Set();
    const request = http.request(origin + path, { agent, method: 'POST', headers: { expect: '100-continue' } });
    noteOwners(seen, request, 'socket', 'continue', 'response', 'error', 'close');
    request.on('continue', () => request.end('body'));
    request.on('response', (response) => noteOwners(seen, response, 'data', 'end'));
    await closed(request);
    return seen;
  }
  const expected = paths.map((path) => new Set([path]));
  assert.deepEqual(await Promise.all(paths.map((path) => runAs(path, () => post(path)))), expected);
  assert.deepEqual(served, expected);
  await close(server);
});

test('requests that share an HTTP/2 session keep their own contexts', async () => {
  const server = http2.createServer((_request, response) => response.end('answer'));
  const session = http2.connect(await listen(server));
  async function get() {
    const seen = new Set();
    const stream = session.request();
    noteOwners(seen, stream, 'response', 'data', 'end', 'close');
    await closed(stream);
    return [...seen];
  }
  assert.deepEqual(await Promise.all([runAs('a', get), runAs('b', get)]), [['a'], ['b']]);
  session.close();
  await close(server);
});
