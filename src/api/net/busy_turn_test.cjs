// Many connections that are ready in one turn, whose writes go in batches.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { fork } = require('node:child_process');
const net = require('node:net');
const { test, scratchDir } = require('../../../tests/harness.cjs');

const count = 80;
const payloadOf = (i, size) => Buffer.alloc(size, `${i},`);

/** Runs `use(clients, accepted)` with the two ends of each connection at one index. */
async function withPairs(use) {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const [clients, accepted] = [[], []];
  while (clients.length < count) {
    const client = net.connect(server.address().port, '127.0.0.1');
    const [[socket]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
    clients.push(client);
    accepted.push(socket);
  }
  try {
    await use(clients, accepted);
  } finally {
    server.close();
    for (const socket of [...clients, ...accepted]) socket.destroy();
  }
}

test('each gets its own bytes, in order, whatever their size', () =>
  withPairs(async (clients, accepted) => {
    const sizes = [1, 64, 65, 4095, 4096, 4097, 20_000, 200_000];
    const messagesOf = (i) => [0, 1, 2].map((round) => payloadOf(i + round, sizes[(i + round) % sizes.length]));
    const echoes = clients.map((client) => client.toArray());
    for (const socket of accepted) socket.pipe(socket);
    for (const round of [0, 1, 2]) {
      for (const [i, client] of clients.entries()) client[round < 2 ? 'write' : 'end'](messagesOf(i)[round]);
      await new Promise(setImmediate);
    }
    for (const [i, echo] of echoes.entries()) assert.ok(Buffer.concat(await echo).equals(Buffer.concat(messagesOf(i))));
  }));

test('one that stops reading before its callback has its bytes when it reads again', () =>
  withPairs(async (clients, accepted) => {
    const received = accepted.map((socket) => once(socket, 'data'));
    const stopAll = () => {
      for (const socket of accepted) socket._handle.readStop();
    };
    for (const socket of accepted) socket.once('data', stopAll);
    for (const [i, client] of clients.entries()) client.write(`${i}`, () => {});
    await Promise.race(received);
    for (const socket of accepted) socket.off('data', stopAll);
    await new Promise(setImmediate);
    for (const socket of accepted) socket._handle.readStart();
    assert.deepEqual((await Promise.all(received)).map(String), Object.keys(clients));
  }));

test('one that is closed before its callback gets none', () =>
  withPairs(async (clients, accepted) => {
    let callbacks = 0;
    const closeAll = () => {
      callbacks++;
      for (const socket of accepted) socket.destroy();
    };
    for (const socket of accepted) socket.on('data', closeAll);
    for (const client of clients) client.on('error', () => {}).write('x', () => {});
    await Promise.all(accepted.map((socket) => once(socket, 'close')));
    assert.equal(callbacks, 1);
  }));

test('a broadcast reaches those that are there, and fails for those that have gone', () =>
  withPairs(async (clients, accepted) => {
    const hasGone = (i) => i % 3 === 2;
    const outcomes = clients.map((client, i) => (hasGone(i) ? once(accepted[i], 'error') : once(client, 'data')));
    for (const [i, client] of clients.entries()) if (hasGone(i)) client.resetAndDestroy();
    for (const socket of accepted) socket.write('news');
    for (const [i, [outcome]] of (await Promise.all(outcomes)).entries()) {
      assert.equal(outcome.code ?? `${outcome}`, hasGone(i) ? 'ECONNRESET' : 'news');
    }
  }));

/** Writes in a burst, says so in the given way, and then only waits for the signal. */
function writeAndTell([way, port, otherPort]) {
  const fs = require('node:fs');
  const connect = () => require('node:net').connect(port, '127.0.0.1').setNoDelay();
  const other = connect();
  const datagrams = require('node:dgram').createSocket('udp4');
  const ways = {
    log: () => console.log('sent'),
    writeSync: () => fs.writeSync(1, 'sent'),
    writeFileSync: () => fs.writeFileSync(1, 'sent'),
    write: () => fs.write(1, 'sent', () => {}),
    send: () => process.send('sent'),
    socket: () => other.write('!', () => {}),
    datagram: () => datagrams.send('sent'),
  };
  datagrams.connect(otherPort, '127.0.0.1', () => {
    const socket = connect().on('connect', () => {
      // The first time, each way has code to load, for which no write waits.
      if (way === 'log') process.stdout.write('');
      else if (way.startsWith('write')) fs.writeFileSync(1, '');
      for (let i = 0; i < 50; i++) socket.write('x');
      ways[way]();
      for (;;);
    });
  });
}

test('what a process wrote before it said so is not lost when it is killed in answer', async () => {
  const program = `${scratchDir({ 'main.cjs': `(${writeAndTell})(process.argv.slice(2))` })}/main.cjs`;
  for (const way of ['log', 'writeSync', 'writeFileSync', 'write', 'send', 'socket', 'datagram']) {
    const kill = () => child.kill('SIGKILL');
    let received = '';
    const take = (chunk) => (`${chunk}` === '!' ? kill() : (received += chunk));
    const server = net.createServer((socket) => socket.on('data', take)).listen(0, '127.0.0.1');
    const datagrams = require('node:dgram').createSocket('udp4', kill).bind(0, '127.0.0.1');
    await Promise.all([once(server, 'listening'), once(datagrams, 'listening')]);
    const child = fork(program, [way, server.address().port, datagrams.address().port], { silent: true });
    child.on('message', kill).stdout.on('data', kill);
    await once(child, 'exit');
    await Promise.all([once(server.close(), 'close'), once(datagrams.close(), 'close')]);
    assert.equal(received.length, 50, way);
  }
});
