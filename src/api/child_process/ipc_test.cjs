const assert = require('node:assert');
const { fork } = require('node:child_process');
const { on, once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test, scratchDir, seededRandom } = require('../../../tests/harness.cjs');

const forkProgram = (program, options) => fork(`${scratchDir({ 'child.cjs': `(${program})()` })}/child.cjs`, options);

for (const serialization of ['json', 'advanced']) {
  test(`${serialization} messages of any size keep their order`, async () => {
    const child = forkProgram(() => process.on('message', (message) => process.send(message)), { serialization });
    const random = seededRandom(5);
    const sent = Array.from({ length: 200 }, (_, id) => {
      const words = 'é\n😀'.repeat(2 ** (random() * 15));
      return serialization === 'json' ? { id, words } : new Map([[BigInt(id), Buffer.from(words)]]);
    });
    for (const message of sent) child.send(message);
    const received = [];
    for await (const [message] of on(child, 'message')) if (received.push(message) === sent.length) break;
    assert.deepStrictEqual(received, sent);
    child.disconnect();
    assert.deepStrictEqual(await once(child, 'exit'), [0, null]);
  });
}

test('a message waits for its first listener', async () => {
  const child = forkProgram(() => setTimeout(() => process.once('message', (code) => process.exit(code)), 20));
  child.send(7);
  assert.deepStrictEqual(await once(child, 'exit'), [7, null]);
});

test('a server counts a connection that a child holds', async () => {
  const child = forkProgram(() => process.on('message', (_message, socket) => socket.pipe(socket)));
  const server = net.createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  const [socket] = await once(server, 'connection');
  await new Promise((done) => child.send('take this', socket, done));
  assert.strictEqual(await new Promise((done) => server.getConnections((_error, count) => done(count))), 1);
  const closed = once(server.close(), 'close');
  assert.strictEqual(await text(client.end('echo')), 'echo');
  await closed;
  child.disconnect();
});

test('a counted reference keeps a child alive, and a counted release lets one with a listener end', async () => {
  const dir = scratchDir({
    'counted.cjs': `process.on('message', (text) => { process.send(text); process.channel.unrefCounted(); });
      process.channel.refCounted();
      process.channel.unrefCounted();`,
  });
  const child = fork(`${dir}/counted.cjs`);
  child.send('once');
  const [[text], [code]] = await Promise.all([once(child, 'message'), once(child, 'exit')]);
  assert.deepEqual([text, code], ['once', 0]);
});
