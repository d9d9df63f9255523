const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const { duplexPair } = require('node:stream');
const { scratchDir, test } = require('../../../tests/harness.cjs');
const { answerTo, roundTrip, serving, withClient } = require('./test_peers.cjs');

const echo = (stream) => stream.pipe(stream);

test('large bodies come back whole on many streams at once', () =>
  withClient(serving(echo), async (client) => {
    const bodies = [1, 16384, 65536, 300_000, 3_000_000].map((size) => randomBytes(size));
    const answers = await Promise.all(bodies.map((body) => answerTo(client.request({ ':method': 'POST' }).end(body))));
    for (const [i, body] of bodies.entries()) assert.ok(body.equals(answers[i].body));
  }));

test('a stream that is not read holds its writer back, and no other stream', async () => {
  let written = 0;
  const server = serving((stream, headers) => {
    if (headers[':path'] === '/small') return stream.end('small');
    const more = () => stream.write(Buffer.alloc(16384), () => (written += 16384) < 1e7 && more());
    more();
  });
  await withClient(server, async (client) => {
    await once(client.request(), 'response');
    for (let i = 0; i < 30; i++) assert.equal((await answerTo(client.request({ ':path': '/small' }))).body, 'small');
    assert.ok(written <= 256 * 1024, `${written} bytes were taken`);
  });
});

test('a finished response can be read after its session has closed', () =>
  withClient(
    serving((stream) => stream.end('kept')),
    async (client) => {
      const request = client.request();
      await once(request, 'response');
      await roundTrip(client);
      client.close();
      await once(client, 'close');
      assert.equal(Buffer.concat(await request.toArray()), 'kept');
    },
  ));

test('a body that a failure cuts short does not look whole', () => {
  const server = serving((stream) => {
    stream.on('error', () => {}).write('half');
    stream.close(http2.constants.NGHTTP2_INTERNAL_ERROR);
  });
  return withClient(server, (client) => assert.rejects(answerTo(client.request()), { code: 'ERR_HTTP2_STREAM_ERROR' }));
});

test('a request that is cut short while paused still closes', () => {
  const server = serving((stream) => stream.pause());
  return withClient(server, async (client) => {
    const request = client.request({ ':method': 'POST' });
    request.write('half');
    const [stream] = await once(server, 'stream');
    request.destroy();
    await once(stream, 'close');
    assert.equal(stream.readableEnded, false);
  });
});

// Node refuses a request with a NUL in a value.
test('fields keep their bounds, their repeats and their sensitivity', () => {
  const server = serving((stream, headers) => stream.end(JSON.stringify([headers, headers[http2.sensitiveHeaders]])));
  return withClient(server, async (client) => {
    const given = { a: 'x\0+b\0y', c: 'x\u0100+d\u0100y', Many: [1, 2], key: 'k', [http2.sensitiveHeaders]: ['KEY'] };
    const [headers, sensitive] = JSON.parse((await answerTo(client.request(given))).body);
    assert.deepEqual(Object.entries(headers).slice(4), [
      ['many', '1, 2'],
      ['key', 'k'],
    ]);
    assert.deepEqual(sensitive, ['key']);
  });
});

test('a file is sent by range, with trailers', async () => {
  const path = `${scratchDir()}/é file`;
  const content = randomBytes(700_000);
  fs.writeFileSync(path, content);
  const server = serving((stream) => {
    stream.on('wantTrailers', () => stream.sendTrailers({ done: 'yes' }));
    stream.respondWithFile(path, {}, { offset: 5, length: 600_000, waitForTrailers: true });
  });
  await withClient(server, async (client) => {
    const { headers, body, trailers } = await answerTo(client.request());
    assert.equal(headers['content-length'], 600_000);
    assert.ok(body.equals(content.subarray(5, 600_005)));
    assert.equal(trailers.done, 'yes');
  });
});

test('a push, an alternative service and an extended CONNECT reach the other side', () => {
  const onStream = (stream, headers) => {
    stream.session.altsvc('h3=":1"', stream.id);
    stream.pushStream({ ':path': '/pushed' }, (_, pushed) => pushed.end('pushed'));
    stream.end(headers[':protocol']);
  };
  return withClient(serving(onStream, { settings: { enableConnectProtocol: true } }), async (client) => {
    const request = client.request({ ':method': 'CONNECT', ':protocol': 'chat' }).end();
    const [service, [pushed], { body }] = await Promise.all([
      once(client, 'altsvc'),
      once(client, 'stream'),
      answerTo(request),
    ]);
    assert.deepEqual(service, ['h3=":1"', '', request.id]);
    assert.equal(Buffer.concat(await pushed.toArray()), 'pushed');
    assert.equal(body, 'chat');
  });
});

test("a response comes in its request's context, and not the session's", async () => {
  const storage = new AsyncLocalStorage();
  const storeOnResponse = (client) =>
    new Promise((resolve) => client.request().on('response', () => resolve(storage.getStore())));
  await storage.run('session', () =>
    withClient(
      serving((stream) => stream.end('a')),
      async (client) => {
        assert.equal(await storage.run('request', storeOnResponse, client), 'request');
        assert.equal(await storage.exit(storeOnResponse, client), undefined);
      },
    ),
  );
});

test('a session runs over any Duplex', async () => {
  const [near, far] = duplexPair();
  http2.performServerHandshake(far).on('stream', echo);
  const client = http2.connect('http://pair.test', { createConnection: () => near });
  const body = randomBytes(200_000);
  assert.ok(body.equals((await answerTo(client.request({ ':method': 'PUT' }).end(body))).body));
  client.close();
  await once(client, 'close');
});
