const assert = require('node:assert');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const net = require('node:net');
const { Duplex, duplexPair } = require('node:stream');
const { setImmediate: nextTurn, setTimeout: sleep } = require('node:timers/promises');
const tls = require('node:tls');
const { test, scratchDir, seededRandom } = require('../../../tests/harness.cjs');
const { ca, credentials, outcomeOf, readAll, withServer } = require('./test_pair.cjs');

const echo = (socket) => socket.pipe(socket);
const serve = (stream) => new tls.TLSSocket(stream, { isServer: true, ...credentials });

async function assertEchoes(client, seed, size) {
  const random = seededRandom(seed);
  const sent = randomBytes(size);
  for (let start = 0; start < size; ) {
    const end = start + Math.ceil(2 ** (random() * 18));
    client.write(sent.subarray(start, end));
    start = end;
  }
  const chunks = [];
  client.end().on('data', (chunk) => {
    chunks.push(chunk);
    if (random() < 0.2) setImmediate(() => client.resume(), client.pause());
  });
  await once(client, 'end');
  assert(Buffer.concat(chunks).equals(sent));
}

/** Two ends of a wire that passes each chunk through `alter`, which gives the pieces to deliver. */
function wire(alter) {
  const ends = [0, 1].map((own) => {
    const write = async (chunk, _encoding, done) => {
      for (const piece of alter(chunk)) await nextTurn(ends[1 - own].push(piece));
      done();
    };
    return new Duplex({ read() {}, write, final: (done) => done(void ends[1 - own].push(null)) });
  });
  return ends;
}

test('writes of every size arrive whole', () =>
  withServer({ allowHalfOpen: true }, (connect) => assertEchoes(connect(), 1, 8 << 20), echo));

test('records may be split anywhere', async () => {
  const random = seededRandom(2);
  const [near, far] = wire(function* (chunk) {
    for (let start = 0; start < chunk.length; ) yield chunk.subarray(start, (start += Math.ceil(2 ** (random() * 10))));
  });
  echo(serve(far));
  await assertEchoes(tls.connect({ socket: near, ca }), 3, 1 << 17);
});

test('a damaged byte never becomes data', async () => {
  const random = seededRandom(4);
  for (let round = 0; round < 40; round++) {
    let untilDamage = Math.floor(random() * 4000);
    const [near, far] = wire((chunk) => {
      const copy = Buffer.from(chunk);
      if (untilDamage >= 0 && untilDamage < copy.length) copy[untilDamage] ^= 0x10;
      untilDamage -= copy.length;
      return [copy];
    });
    const sent = 'x'.repeat(2000);
    const ends = [serve(far).end(sent), tls.connect({ socket: near, ca })];
    let received = '';
    ends[1].on('data', (chunk) => (received += chunk));
    for (const end of ends) end.on('error', () => {});
    for (let turn = 0; turn < 30; turn++) await nextTurn();
    assert(sent.startsWith(received));
    for (const end of ends) end.destroy();
  }
});

test('TLS runs inside TLS', () =>
  withServer(
    { allowHalfOpen: true },
    (connect) => assertEchoes(tls.connect({ socket: connect(), ca }), 5, 1 << 20),
    (outer) => echo(serve(outer)),
  ));

test('a plain connection can be upgraded, with bytes that were peeked at', async () => {
  const server = net.createServer((raw) => {
    raw.write('go ahead');
    raw.once('readable', () => {
      const first = raw.read(1);
      serve(raw).end('upgraded');
      raw.unshift(first);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = net.connect(server.address().port, '127.0.0.1');
  await once(socket, 'data');
  assert.strictEqual(await outcomeOf(tls.connect({ socket, ca })), 'upgraded');
  assert(socket.destroyed);
  server.close();
});

test('a reader that stops holds the writer back', async () => {
  const [near, far] = duplexPair();
  const writer = serve(far);
  const reader = tls.connect({ socket: near, ca });
  const chunk = Buffer.alloc(1 << 16);
  let accepted = 0;
  const pump = () => (++accepted < 100 ? writer.write(chunk, pump) : writer.end());
  pump();
  for (let turn = 0; turn < 300; turn++) await nextTurn();
  assert(accepted < 10, `${accepted} chunks were taken`);
  assert.strictEqual((await readAll(reader)).length, 99 * chunk.length);
});

test('a socket can be destroyed from any event', async () => {
  for (const event of ['connect', 'keylog', 'secure', 'secureConnect', 'session', 'data']) {
    await withServer({}, async (connect) => {
      const client = connect().resume();
      client.once(event, () => client.destroy()).write('early');
      await once(client, 'close');
      assert.strictEqual(client.getProtocol(), null);
    });
  }
});

test('a large write in a busy turn is not done while the kernel lacks its end', async () => {
  const path = `${scratchDir()}/socket`;
  const server = tls.createServer(credentials).listen(path);
  for (let size = 200_000; size < 240_000; size += 2000) {
    const client = tls.connect({ path, rejectUnauthorized: false }).resume();
    const [[peer]] = await Promise.all([once(server, 'secureConnection'), once(client, 'session')]);
    await sleep(1);
    client.write('a');
    await nextTurn();
    client.write(Buffer.alloc(size));
    await new Promise(process.nextTick);
    const isDone = client.writableLength === 0;
    client.destroy();
    const { length } = await readAll(peer);
    if (isDone) assert.strictEqual(length, size + 1);
  }
  server.close();
});

test('the timeout option is only for a socket that connect() makes', () =>
  withServer({ handshakeTimeout: 2 ** 32 }, async (connect, server) => {
    const own = connect({ timeout: 60_000 });
    const given = connect({ timeout: 60_000, socket: net.connect(server.address().port, '127.0.0.1') });
    const timeouts = [own.timeout, given.timeout];
    assert.deepStrictEqual(await Promise.all([own, given].map(outcomeOf)), ['hello', 'hello']);
    assert.deepStrictEqual(timeouts, [60_000, undefined]);
  }));
