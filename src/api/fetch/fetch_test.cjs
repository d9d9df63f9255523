const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');
const zlib = require('node:zlib');
const { test, runScript } = require('../../../tests/harness.cjs');
const { describeRequest, serving, withServer } = require('./test_servers.cjs');

const json = async (...args) => (await fetch(...args)).json();
const text = async (...args) => (await fetch(...args)).text();
const causedBy = (code) => (error) => error instanceof TypeError && error.cause.code === code;
const large = Buffer.from(Uint32Array.from({ length: 750_000 }, (_, i) => i * 7919).buffer);

function redirecting(request, response) {
  const { status, to } = Object.fromEntries(new URL(request.url, 'http://base').searchParams);
  if (status === undefined) describeRequest(request, response);
  else
    request.resume().on('end', () => response.writeHead(Number(status), { location: to ?? request.url }).end('moved'));
}

test('requests share connections', () =>
  withServer(describeRequest, async (url, sockets) => {
    for (let i = 0; i < 20; i++) assert.equal((await json(`${url}/${i}#x`, { method: 'PUT', body: 'é' })).url, `/${i}`);
    assert.ok(sockets.size <= 2);
  }));

test('a server that closes after each response without saying so fails no request', () =>
  serving(
    net.createServer((socket) =>
      socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\na')),
    ),
    async (url) => {
      for (let i = 0; i < 10; i++) assert.equal(await text(url, { method: 'POST' }), 'a');
    },
  ));

test('large bodies go both ways, whole or streamed', () =>
  withServer(
    async (request, response) => response.end(Buffer.concat(await request.toArray())),
    async (url) => {
      for (const body of [large, new Blob([large]), new Blob([large]).stream()]) {
        const response = await fetch(url, { method: 'POST', body, duplex: 'half' });
        const copy = response.clone();
        assert.ok(large.equals(await response.bytes()));
        assert.ok(large.equals(Buffer.concat(await Array.fromAsync(copy.body))));
      }
    },
  ));

test('a redirect keeps or drops the method and body as its status says', () =>
  withServer(redirecting, async (url) => {
    for (const [status, expected] of Object.entries({ 301: 'GET ', 303: 'GET ', 307: 'POST b', 308: 'POST b' })) {
      const response = await fetch(`${url}/?status=${status}&to=/end`, { method: 'POST', body: new Blob(['b']) });
      const { method, body } = await response.json();
      assert.deepEqual([`${method} ${body}`, response.redirected, response.url], [expected, true, `${url}/end`]);
    }
    await assert.rejects(fetch(`${url}/?status=302`), (error) => error.cause.message === 'redirect count exceeded');
    assert.equal(await text(`${url}/?status=302`, { redirect: 'manual' }), 'moved');
  }));

test('credentials do not follow a redirect to another origin', () =>
  withServer(redirecting, (first) =>
    withServer(redirecting, async (second) => {
      const headers = { authorization: 'a', cookie: 'c', 'proxy-authorization': 'p', other: 'o' };
      const seenAt = async (to) => {
        const seen = await json(`${first}/?status=302&to=${to}`, { headers });
        return Object.keys(headers).map((name) => seen.headers[name]);
      };
      assert.deepEqual(await seenAt(first), ['a', 'c', 'p', 'o']);
      assert.deepEqual(await seenAt(second), [undefined, undefined, undefined, 'o']);
    }),
  ));

test('content codings are undone', async () => {
  const plain = large.subarray(0, 300_000);
  const codings = [
    ['gzip', zlib.gzipSync(plain)],
    ['deflate', zlib.deflateSync(plain)],
    ['deflate', zlib.deflateRawSync(plain)],
    ['br', zlib.brotliCompressSync(plain, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } })],
    ['zstd, GZIP', zlib.gzipSync(zlib.zstdCompressSync(plain))],
    ['unknown', plain],
    ['gzip', plain],
  ];
  const handler = (request, response) => {
    const [coding, body] = codings[request.url.slice(1)];
    response.writeHead(200, { 'content-encoding': coding }).end(body);
  };
  await withServer(handler, async (url) => {
    for (let i = 0; i < 6; i++) assert.ok(plain.equals(await (await fetch(`${url}/${i}`)).bytes()), codings[i][0]);
    await assert.rejects(text(`${url}/6`), causedBy('Z_DATA_ERROR'));
  });
});

test('an unread body holds the server back, and cancelling it closes the connection', async () => {
  let sent = 0;
  const flood = async (_request, response) => {
    for (; sent < 100 && !response.destroyed; sent++) await new Promise((resolve) => response.write(large, resolve));
  };
  await withServer(flood, async (url, sockets) => {
    const reader = (await fetch(url)).body.getReader();
    await reader.read();
    await sleep(150);
    assert.ok(sent < 20);
    await Promise.all([new Promise((resolve) => [...sockets][0].on('close', resolve)), reader.cancel()]);
  });
});

test('an abort reaches whichever stage the fetch is in', () =>
  withServer(
    (request, response) =>
      request.url !== '/silent' && response.write('part') && request.url === '/whole' && response.end(),
    async (url) => {
      await assert.rejects(fetch(url, { signal: AbortSignal.abort('before') }), (reason) => reason === 'before');
      await assert.rejects(fetch(`${url}/silent`, { signal: AbortSignal.timeout(20) }), { name: 'TimeoutError' });
      for (const path of ['/part', '/whole']) {
        const controller = new AbortController();
        const response = await fetch(url + path, { signal: controller.signal });
        controller.abort();
        await assert.rejects(response.text(), { name: 'AbortError' });
      }
    },
  ));

test('a failed upload fails the fetch', () =>
  withServer(describeRequest, async (url) => {
    const cause = new Error('no more');
    const body = new ReadableStream({ pull: (controller) => controller.error(cause) });
    await assert.rejects(fetch(url, { method: 'POST', body, duplex: 'half' }), { cause });
    const init = { method: 'POST', body: 'a', headers: { 'content-length': '2' } };
    await assert.rejects(fetch(url, init), causedBy('UND_ERR_REQ_CONTENT_LENGTH_MISMATCH'));
  }));

test('a refused connection is the cause of the failure', async () => {
  const closedUrl = await withServer(describeRequest, (url) => url);
  await assert.rejects(fetch(closedUrl), causedBy('ECONNREFUSED'));
});

test('a response that nobody asked for is not given to the next request', () => {
  const reply = (body) => `HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n${body}`;
  const server = net.createServer((socket) => socket.on('data', () => socket.write(reply('asked') + reply('extra'))));
  return serving(server, async (url) => {
    for (let i = 0; i < 4; i++) assert.equal(await text(url), 'asked');
  });
});

test('integrity is checked by the strongest digest', () =>
  withServer(
    (_request, response) => response.end('content'),
    async (url) => {
      const digest = (name, content) => `${name}-${createHash(name).update(content).digest('base64')}`;
      assert.equal(
        await text(url, { integrity: `${digest('sha256', 'x')} ${digest('sha512', 'content')}` }),
        'content',
      );
      await assert.rejects(fetch(url, { integrity: `${digest('sha256', 'content')} ${digest('sha512', 'x')}` }));
    },
  ));

test('a dispatcher carries the request', async () => {
  const dispatch = ({ method, path }, handler) => {
    const controller = { abort() {}, pause() {}, resume() {}, rawHeaders: [Buffer.from('a'), Buffer.from('b')] };
    handler.onRequestStart(controller);
    handler.onResponseStart(controller, 201, { a: 'b' }, 'Made');
    setImmediate(() => {
      handler.onResponseData(controller, Buffer.from(`${method} ${path}`));
      handler.onResponseEnd(controller, {});
    });
  };
  await withServer(describeRequest, async (url) => {
    const response = await fetch(`${url}/x?y`, { dispatcher: { dispatch } });
    assert.deepEqual([response.status, response.headers.get('a'), await response.text()], [201, 'b', 'GET /x?y']);
  });
});

test('a response that is dropped unread gives up its connection, and one being read does not', () => {
  const program = async () => {
    let closed = 0;
    const server = require('node:http').createServer((_request, response) => {
      response.on('close', () => response.writableEnded || closed++).write(Buffer.alloc(1e6));
    });
    await require('node:events').once(server.listen(0, '127.0.0.1'), 'listening');
    const open = (use) => fetch(`http://127.0.0.1:${server.address().port}`).then(use);
    const reader = await open((response) => response.body.getReader());
    await open(() => {});
    await open((response) => void response.body);
    while (closed < 2) await require('node:timers/promises').setTimeout(10).then(gc);
    let size = 0;
    while (size < 1e6) size += (await reader.read()).value.length;
    console.log(closed, size);
    process.exit();
  };
  assert.equal(runScript(program, { flags: ['--expose-gc'], timeout: 20_000 }).stdout, '2 1000000\n');
});

test('HTTPS is verified, directly and through a proxy', async () => {
  const tls = require('node:tls');
  const { ca, credentials } = require('../../../tests/certificates.cjs').loopbackCredentials();
  const tunnels = [];
  const proxy = http.createServer(describeRequest).on('connect', async (request, socket) => {
    tunnels.push(request.headers['proxy-authorization']);
    const far = net.connect(request.url.split(':')[1], '127.0.0.1').on('error', () => {});
    await once(far, 'connect');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(far).pipe(socket);
  });
  const check = async (url, proxyUrl) => {
    await assert.rejects(fetch(url), causedBy('UNABLE_TO_VERIFY_LEAF_SIGNATURE'));
    tls.setDefaultCACertificates([ca]);
    assert.equal((await json(url, { method: 'POST', body: 'a'.repeat(1e5) })).body.length, 1e5);
    const restore = http.setGlobalProxyFromEnv({ http_proxy: proxyUrl.replace('//', '//a:b@') });
    try {
      assert.equal((await json(url)).headers['proxy-authorization'], undefined);
      assert.deepEqual(tunnels, ['Basic YTpi']);
      assert.equal((await json(`${proxyUrl}/plain`)).url, `${proxyUrl}/plain`);
    } finally {
      restore();
    }
  };
  const server = require('node:https').createServer(credentials, describeRequest);
  await serving(server, (url) => serving(proxy, (proxyUrl) => check(url, proxyUrl)), 'https');
});

test('a body of any size and framing is the same whenever and however it is read', async () => {
  const whole = require('node:crypto').randomBytes(3_000_000);
  function answer({ url }, response) {
    const [, size, piece] = url.split('/').map(Number);
    if (piece === 0) return response.end(whole.subarray(0, size));
    for (let at = 0; at < size; at += piece) response.write(whole.subarray(at, Math.min(at + piece, size)));
    response.end();
  }
  await withServer(answer, async (origin) => {
    for (const path of ['100/0', '70000/0', '3000000/0', '5000/7', '3000000/50000']) {
      for (const turns of [0, 10]) {
        for (const way of ['arrayBuffer', 'blob', 'body']) {
          const response = await fetch(`${origin}/${path}`);
          for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
          const parts = way === 'body' ? await Array.fromAsync(response.body) : [await response[way]()];
          if (way === 'body') assert.ok(parts.every((part) => part.length === part.buffer.byteLength));
          assert.ok(
            whole.subarray(0, Number.parseInt(path, 10)).equals(await new Blob(parts).bytes()),
            `${path} ${way}`,
          );
        }
      }
    }
  });
});

test('a short compressed body may expand hugely, lack its checksum or be corrupt', async () => {
  const { gzipSync } = require('node:zlib');
  const bodies = [gzipSync('a'.repeat(1e6)), gzipSync('abc').subarray(0, -8), Buffer.from('not gzip at all')];
  await withServer(
    (_request, response) => response.setHeader('content-encoding', 'gzip').end(bodies.shift()),
    async (origin) => {
      assert.equal((await (await fetch(origin)).text()).length, 1e6);
      assert.equal(await (await fetch(origin)).text(), 'abc');
      await assert.rejects((await fetch(origin)).text(), (error) => error.cause.code === 'Z_DATA_ERROR');
    },
  );
});

test('an upload whose source reuses one buffer arrives whole, in chunks of any size', async () => {
  const { createHash } = require('node:crypto');
  async function digest(request, response) {
    const hash = createHash('sha1');
    for await (const chunk of request) hash.update(chunk);
    response.end(hash.digest('hex'));
  }
  await withServer(digest, async (origin) => {
    const [memory, sent] = [Buffer.alloc(100_000), createHash('sha1')];
    let count = 0;
    function pull(controller) {
      if (++count === 2000) return controller.close();
      const chunk = memory.subarray(0, count % 500 === 0 ? 100_000 : (count * 37) % 9000).fill(count);
      sent.update(chunk);
      controller.enqueue(chunk);
    }
    const body = new ReadableStream({ pull }, { highWaterMark: 0 });
    const response = await fetch(origin, { method: 'PUT', body, duplex: 'half' });
    assert.equal(await response.text(), sent.digest('hex'));
  });
});

test('the dispatcher that undici leaves when it loads does not take a request past the proxy', () =>
  withServer(describeRequest, async (url) => {
    class Agent {
      constructor(connect, factory = function defaultFactory() {}) {
        this[Symbol('factory')] = factory;
        this[Symbol('options')] = { maxOrigins: Infinity, connect };
      }
      dispatch(_options, handler) {
        handler.onError(Object.assign(new Error('dispatched'), { code: 'OWN' }));
      }
    }
    const key = Symbol.for('undici.globalDispatcher.1');
    const restore = http.setGlobalProxyFromEnv({ http_proxy: url });
    try {
      globalThis[key] = new Agent();
      assert.equal((await json(`${url}/a`)).url, `${url}/a`);
      const composed = new Proxy(new Agent(), {
        get: (agent, name) => (name === 'dispatch' ? agent.dispatch.bind(agent) : agent[name]),
      });
      for (const agent of [new Agent({ timeout: 1 }), new Agent(undefined, () => {}), composed]) {
        globalThis[key] = agent;
        await assert.rejects(fetch(url), causedBy('OWN'));
      }
    } finally {
      restore();
      delete globalThis[key];
    }
  }));
