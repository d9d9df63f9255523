const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { buffer, text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');
const { test, scratchDir, seededRandom } = require('../../../tests/harness.cjs');

async function connectedPair(clientOptions, serverOptions) {
  const server = net.createServer(serverOptions).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect({ host: '127.0.0.1', port: server.address().port, ...clientOptions });
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  server.close();
  return [client, peer];
}

test('strings and buffers of any size arrive in order', async () => {
  const [client, peer] = await connectedPair();
  const random = seededRandom(3);
  const sent = [];
  const received = buffer(peer);
  for (let i = 0; i < 300; i++) {
    const bytes = Buffer.alloc(Math.floor(2 ** (random() * 18)), `é${i}`);
    const encoding = ['buffer', 'hex', 'base64', 'latin1'][i % 4];
    sent.push(bytes);
    if (encoding === 'buffer') client.write(bytes);
    else client.write(bytes.toString(encoding), encoding);
    if (random() < 0.1) await new Promise(setImmediate);
  }
  client.end();
  assert.ok((await received).equals(Buffer.concat(sent)));
  assert.strictEqual(peer.bytesRead, client.bytesWritten);
});

test('writes made just before destroy() still arrive', async () => {
  const [client, peer] = await connectedPair();
  for (const part of ['a', 'b', 'c']) client.write(part);
  client.destroy();
  assert.strictEqual(await text(peer), 'abc');
});

test('in a busy turn, writes of each kind keep their order and outlast destroy()', async () => {
  const pairs = await Promise.all(Array.from({ length: 6 }, () => connectedPair()));
  const reused = Buffer.alloc(16 * 1024);
  for (const [client, peer] of pairs) {
    peer.once('data', () => {
      peer.write(reused.fill('a').subarray(0, 9000));
      peer.cork();
      peer.write('b');
      peer.write(reused.fill('c').subarray(0, 1));
      peer.uncork();
      peer.write(reused.fill('d'));
      peer.write('e');
      reused.fill('?');
      peer.destroy();
    });
    client.write('go');
  }
  for (const received of await Promise.all(pairs.map(([client]) => text(client)))) {
    assert.strictEqual(received, `${'a'.repeat(9000)}bc${'d'.repeat(reused.length)}e`);
  }
});

test('writes that are some time apart leave before their callback ends', async () => {
  const [client, peer] = await connectedPair();
  for (const part of ['a', 'b']) {
    client.write(part);
    assert.strictEqual(client._handle.writeQueueSize, 0);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
  }
  client.end();
  assert.strictEqual(await text(peer), 'ab');
});

test('a buffer may be reused once its write is done', async () => {
  const [client, peer] = await connectedPair();
  const received = text(peer);
  const reused = Buffer.alloc(10_000);
  client.write('<');
  for (const letter of 'abc') await new Promise((done) => client.write(reused.fill(letter), done));
  client.end();
  assert.strictEqual(await received, `<${[...'abc'].map((letter) => letter.repeat(10_000)).join('')}`);
});

test('a paused reader holds the writer back and buffers little', async () => {
  const [client, peer] = await connectedPair();
  const size = 32 * 1024 * 1024;
  let isSent = false;
  client.end(Buffer.alloc(size), () => (isSent = true));
  await sleep(50);
  assert.strictEqual(isSent, false);
  assert.ok(peer.readableLength <= 2 * peer.readableHighWaterMark);
  assert.strictEqual((await buffer(peer)).length, size);
});

test('a half-closed socket still receives', async () => {
  const [client, peer] = await connectedPair({}, { allowHalfOpen: true });
  client.end('question');
  await once(peer.resume(), 'end');
  peer.end('answer');
  assert.strictEqual(await text(client), 'answer');
});

test('resetAndDestroy shows as ECONNRESET', async () => {
  const [client, peer] = await connectedPair();
  client.resetAndDestroy();
  const [error] = await once(peer, 'error');
  assert.deepStrictEqual([error.code, error.syscall], ['ECONNRESET', 'read']);
});

test('a write that is cut off by destroy() does not report success', async () => {
  const [client, peer] = await connectedPair();
  const outcome = new Promise((done) => client.write(Buffer.alloc(32 * 1024 * 1024), done));
  client.destroy();
  assert.strictEqual((await outcome)?.code, 'ECANCELED');
  peer.destroy();
});

test('a timeout fires again only after more traffic', async () => {
  const [client, peer] = await connectedPair();
  let timeouts = 0;
  client.setTimeout(5).on('timeout', () => timeouts++);
  await once(client.resume(), 'timeout');
  await sleep(20);
  assert.strictEqual(timeouts, 1);
  peer.write('x');
  await once(client, 'timeout');
  client.end();
  peer.resume();
});

test('onread loses nothing across pauses', async () => {
  let seen = '';
  const callback = (length, bytes) => {
    seen += bytes.toString('latin1', 0, length);
    setImmediate(() => client.resume());
    return false;
  };
  const [client, peer] = await connectedPair({ onread: { buffer: Buffer.alloc(3), callback } });
  peer.end('abcdefghij');
  await once(client, 'close');
  assert.strictEqual(seen, 'abcdefghij');
});

test('the next address is tried when one is refused', async () => {
  const addresses = ['127.0.0.2', '127.0.0.1'].map((address) => ({ address, family: 4 }));
  const server = net.createServer((peer) => peer.end('hello')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const options = {
    host: 'localhost',
    port: server.address().port,
    lookup: (_host, _options, done) => done(null, addresses),
  };
  const client = net.connect(options);
  assert.strictEqual(await text(client), 'hello');
  assert.strictEqual(client.autoSelectFamilyAttemptedAddresses.length, 2);
  server.close();
  const [error] = await once(net.connect(options), 'error');
  assert.deepStrictEqual(
    error.errors.map(({ code, address }) => `${code} ${address}`),
    ['ECONNREFUSED 127.0.0.2', 'ECONNREFUSED 127.0.0.1'],
  );
});

test('a Unix server removes its file when it closes', async () => {
  const path = `${scratchDir()}/é socket`;
  const server = net.createServer((peer) => peer.end('hello')).listen(path);
  assert.strictEqual(await text(net.connect(path)), 'hello');
  const [error] = await once(net.createServer().listen(path), 'error');
  assert.strictEqual(error.message, `listen EADDRINUSE: address already in use ${path}`);
  server.close();
  assert.strictEqual(fs.existsSync(path), false);
});

test('a BoundSocket keeps its port for the server that adopts it', async () => {
  const bound = new net.BoundSocket({ host: '127.0.0.1' });
  const { port } = bound.address();
  const server = net.createServer((peer) => peer.end('hello')).listen(bound);
  assert.throws(() => bound.close(), { code: 'ERR_SOCKET_HANDLE_ADOPTED' });
  assert.strictEqual(await text(net.connect(port, '127.0.0.1')), 'hello');
  server.close();
});

test('a write that is not counted as waiting is in the kernel, however full that is', async () => {
  const server = net.createServer({ pauseOnConnect: true }).listen(`${scratchDir()}/socket`);
  for (const size of [10, 700, 5000]) {
    const client = net.connect(server.address());
    const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
    let taken = 0;
    for (; client.writableLength === 0; taken += size) client.write(Buffer.alloc(size));
    client.destroy();
    assert.ok((await buffer(peer)).length >= taken - size);
  }
  server.close();
});

test('writes leave even while their callback waits for the answer to them', async () => {
  const heard = new Int32Array(new SharedArrayBuffer(4));
  const listener = `
    const { parentPort, workerData: heard } = require('node:worker_threads');
    const server = require('node:net').createServer((socket) => {
      server.close();
      socket.on('data', (bytes) => bytes.includes('last') && Atomics.store(heard, 0, 1) && Atomics.notify(heard, 0));
    });
    server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`;
  const [port] = await once(new Worker(listener, { eval: true, workerData: heard }), 'message');
  const client = net.connect({ port, host: '127.0.0.1', noDelay: true });
  await once(client, 'connect');
  for (let round = 0; round < 5; round++) {
    for (const word of ['first', 'second', 'last']) client.write(word);
    assert.notStrictEqual(Atomics.wait(heard, 0, 0, 10_000), 'timed-out');
    heard[0] = 0;
  }
  client.end();
});

test('a zone is made of letters, digits, dots, colons and hyphens', () => {
  assert.deepStrictEqual(['::1%Eth0.1:a-b', '::1%a_b', '::1%', '::1%1%2', '1.2.3.4%lo'].map(net.isIP), [6, 0, 0, 0, 0]);
});

test('async_hooks shows servers and sockets under the types that tools look for', async () => {
  const handles = new Map();
  const init = (_id, type, _trigger, resource) => handles.set(type, resource);
  const hook = require('node:async_hooks').createHook({ init }).enable();
  const server = net.createServer((socket) => socket.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await once(net.connect(server.address().port, '127.0.0.1').resume(), 'close');
  hook.disable();
  const listener = handles.get('TCPSERVERWRAP');
  const wasHeld = listener?.hasRef();
  server.close();
  assert.deepStrictEqual([wasHeld, listener.hasRef(), handles.has('TCPWRAP')], [true, false, true]);
});
