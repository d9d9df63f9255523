const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const { Readable } = require('node:stream');
const { promisify } = require('node:util');
const { loopbackCredentials } = require('../../../tests/certificates.cjs');
const { test, scratchDir, withStress } = require('../../../tests/harness.cjs');
const { describeRequest, serving } = require('./test_servers.cjs');

const { ca, credentials } = loopbackCredentials();
require('node:tls').setDefaultCACertificates([ca].flat());

const { NGHTTP2_CANCEL, NGHTTP2_REFUSED_STREAM } = http2.constants;
const large = Buffer.from(Uint32Array.from({ length: 750_000 }, (_, i) => i * 7919).buffer);
const text = async (...args) => (await fetch(...args)).text();
const times = (count, act) => Promise.all(Array.from({ length: count }, (_, i) => act(i)));

function withServer(handler, use, options = {}) {
  const server = http2.createSecureServer({ ...credentials, ...options }, handler);
  return serving(
    server.on('stream', (stream) => stream.on('error', () => {})),
    use,
    'https',
  );
}

test('a burst of requests shares one connection', () =>
  withServer(describeRequest, async (url, sockets) => {
    const put = (i) => text(`${url}/${i}`, { method: 'PUT', body: 'é', headers: { 'X-A': 'b: c' } });
    for (const [i, seen] of (await times(150, put)).map(JSON.parse).entries()) {
      assert.deepEqual([seen.url, seen.body, seen.headers['x-a']], [`/${i}`, 'é', 'b: c']);
    }
    assert.equal(sockets.size, 1);
  }));

test('a burst to an HTTP/1 server gets a connection for each request', () => {
  const held = [];
  const server = https.createServer(credentials, (_request, response) => {
    if (held.push(response) === 4) for (const each of held) each.end('ok');
  });
  return serving(server, async (url) => assert.equal((await times(4, () => text(url))).join(''), 'okokokok'), 'https');
});

test('those that wait for the first connection share its failure, but not its abort', async () => {
  const hangsUp = net.createServer((socket) => socket.destroy());
  await serving(hangsUp, (url) => times(3, () => assert.rejects(fetch(url), TypeError)), 'https');
  await withServer(describeRequest, async (url) => {
    const aborter = new AbortController();
    const [first, second] = [fetch(url, { signal: aborter.signal }), fetch(url)];
    aborter.abort();
    await assert.rejects(first, { name: 'AbortError' });
    assert.equal((await second).status, 200);
  });
});

test('large and streamed bodies pass each way', () =>
  withServer(
    (request, response) => request.pipe(response),
    async (url) => {
      const pieces = Array.from({ length: 3000 }, (_, i) => large.subarray(i * 1000, (i + 1) * 1000));
      for (const body of [large, Readable.from(pieces), Readable.from([large])]) {
        const response = await fetch(url, { method: 'POST', body, duplex: 'half' });
        assert.ok(large.equals(Buffer.concat(await Array.fromAsync(response.body))));
      }
    },
  ));

test('a refused request is sent again, but not for ever', () => {
  let refusals = 2;
  const refuse = (request, response) =>
    refusals-- === 0 ? response.end('ok') : request.stream.close(NGHTTP2_REFUSED_STREAM);
  return withServer(refuse, async (url) => {
    assert.equal(await text(url, { method: 'POST', body: 'x' }), 'ok');
    await assert.rejects(fetch(url), (error) => error.cause.code === 'ERR_HTTP2_STREAM_ERROR');
  });
});

test('a body that is cut short fails, and an abort cancels its stream', () => {
  let stream;
  const begin = (request, response) => {
    stream = request.stream;
    response.write('part');
  };
  return withServer(begin, async (url) => {
    for (const cut of [() => stream.close(), () => stream.close(NGHTTP2_CANCEL), () => stream.session.destroy()]) {
      const response = await fetch(url);
      cut();
      await assert.rejects(response.text(), { message: 'terminated' });
    }
    await (await fetch(url)).body.cancel();
    await once(stream, 'close');
    assert.equal(stream.rstCode, NGHTTP2_CANCEL);
  });
});

test('a connection that is full or going away gets no more requests', () => {
  const answer = (request, response) => {
    if (request.url === '/leave') request.stream.session.close();
    response[request.url === '/hold' ? 'write' : 'end']('ok');
  };
  const use = async (url, sockets) => {
    const held = await fetch(`${url}/hold`);
    assert.deepEqual([await text(`${url}/leave`), await text(url), sockets.size], ['ok', 'ok', 3]);
    await held.body.cancel();
  };
  return withServer(answer, use, { settings: { maxConcurrentStreams: 1 } });
});

test('a body that is left unread does not keep the process alive, and one that is read later does', () =>
  withServer(
    (_request, response) => response.end(large),
    async (url) => {
      const program = `Promise.all([fetch('${url}'), fetch('${url}')]).then((kept) => {
        globalThis.kept = kept;
        process.once('beforeExit', () => kept[0].bytes().then(({ length }) => console.log(length)));
      })`;
      const env = withStress({ NODE_EXTRA_CA_CERTS: `${scratchDir({ ca })}/ca` });
      assert.equal((await promisify(execFile)(process.execPath, ['-e', program], { env })).stdout, `${large.length}\n`);
    },
  ));

test('requests that keep timing out leave a connection whose path has gone dead', () =>
  withServer(describeRequest, (target) => {
    const relay = net.createServer((near) => {
      const far = net.connect(new URL(target).port, '127.0.0.1').on('error', () => {});
      near.pipe(far).pipe(near);
    });
    const use = async (url, sockets) => {
      await text(url);
      for (const socket of sockets) socket.unpipe();
      const tryOnce = () => text(url, { signal: AbortSignal.timeout(250) }).catch(() => undefined);
      let tries = 1;
      while (!(await tryOnce())) assert.ok(++tries < 40);
      assert.ok(sockets.size > 1);
    };
    return serving(relay, use, 'https');
  }));

test('a connection that cannot even be begun fails each request that waited for it', async () => {
  const tls = require('node:tls');
  const usual = tls.DEFAULT_MIN_VERSION;
  await withServer(describeRequest, (url) => {
    tls.DEFAULT_MIN_VERSION = 'none';
    const isRefusal = ({ cause }) => cause.code === 'ERR_TLS_INVALID_PROTOCOL_VERSION';
    const outcomes = times(2, () => assert.rejects(fetch(url), isRefusal));
    tls.DEFAULT_MIN_VERSION = usual;
    return outcomes;
  });
});
