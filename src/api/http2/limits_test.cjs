const assert = require('node:assert');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('../../../tests/harness.cjs');
const { answerTo, serving, withClient } = require('./test_peers.cjs');

const preface = Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');
const Type = { headers: 1, reset: 3, settings: 4, ping: 6, continuation: 9 };
// GET, http, / and an authority of 'a'.
const get = Buffer.from([0x82, 0x86, 0x84, 0x01, 0x01, 0x61]);

function frame(type, flags, id, payload = Buffer.alloc(0)) {
  const head = Buffer.from([0, 0, 0, type, flags, 0, 0, 0, 0]);
  head.writeUIntBE(payload.length, 0, 3);
  head.writeUInt32BE(id, 5);
  return Buffer.concat([head, payload]);
}

const times = (count, make) => Array.from({ length: count }, (_, i) => make(2 * i + 1)).flat();
const answer = (stream) => stream.on('error', () => {}).end('ok');
const calmDown = { message: /NGHTTP2_ENHANCE_YOUR_CALM/ };

const floods = {
  resets: times(2000, (id) => [frame(Type.headers, 5, id, get), frame(Type.reset, 0, id, Buffer.from([0, 0, 0, 8]))]),
  'malformed requests': times(2000, (id) => frame(Type.headers, 5, id, get.subarray(1))),
  pings: times(3000, () => frame(Type.ping, 0, 0, Buffer.alloc(8))),
  settings: times(3000, () => frame(Type.settings, 0, 0)),
  continuations: [frame(Type.headers, 0, 1, get), ...times(100, () => frame(Type.continuation, 0, 1))],
};

for (const [name, frames] of Object.entries(floods)) {
  test(`a flood of ${name} ends its own session, and no other`, () => {
    const server = serving(answer);
    return withClient(server, async (client, port) => {
      const socket = net.connect(port, '127.0.0.1').on('error', () => {});
      socket.write(Buffer.concat([preface, frame(Type.settings, 0, 0), ...frames]));
      const [error] = await once(server, 'sessionError');
      socket.destroy();
      assert.match(error.code, /^ERR_HTTP2_(ERROR|TOO_MANY_INVALID_FRAMES)$/);
      assert.equal((await answerTo(client.request())).body, 'ok');
    });
  });
}

test('a malformed request or response fails alone', () => {
  const server = serving((stream, headers) => {
    if (headers[':path'] === '/short') stream.respond({ 'content-length': 3 });
    answer(stream);
  });
  return withClient(server, async (client) => {
    for (const path of ['/a b', '/short']) {
      await assert.rejects(answerTo(client.request({ ':path': path })), { message: /NGHTTP2_PROTOCOL_ERROR/ });
    }
    assert.equal((await answerTo(client.request())).body, 'ok');
  });
});

test('too many fields are refused', () =>
  withClient(serving(answer), (client) =>
    assert.rejects(answerTo(client.request({ a: Array(200).fill('b') })), calmDown),
  ));

test('new streams are refused while the session holds too much, and taken again afterwards', () => {
  const server = serving((stream) => stream.end(Buffer.alloc(2e6)), { maxSessionMemory: 1 });
  return withClient(server, async (client) => {
    const first = client.request();
    await once(first, 'response');
    await assert.rejects(answerTo(client.request()), calmDown);
    await once(first.resume(), 'close');
    assert.equal((await answerTo(client.request())).body.length, 2e6);
  });
});

test('only ten pings may be outstanding', () =>
  withClient(serving(answer), async (client) => {
    const codes = await Promise.all(
      times(11, () => new Promise((resolve) => client.ping((error) => resolve(error?.code)))),
    );
    assert.deepStrictEqual(codes, [...Array(10).fill(undefined), 'ERR_HTTP2_PING_CANCEL']);
  }));
