const assert = require('node:assert');
const { once } = require('node:events');
const http2 = require('node:http2');
const https = require('node:https');
const { loopbackCredentials } = require('../../../tests/certificates.cjs');
const { test } = require('../../../tests/harness.cjs');
const { answerTo, withClient } = require('./test_peers.cjs');

test('one handler serves both versions over TLS', () => {
  const { credentials, ca } = loopbackCredentials();
  const server = http2.createSecureServer({ ...credentials, allowHTTP1: true }, (request, response) => {
    response.end(`${request.httpVersion} ${request.url} ${request.socket.encrypted}`);
  });
  const use = async (client, port) => {
    assert.equal((await answerTo(client.request({ ':path': '/two' }))).body, '2.0 /two true');
    assert.deepEqual(client.originSet, [`https://127.0.0.1:${port}`]);
    const [response] = await once(https.get(`https://127.0.0.1:${port}/one`, { ca, agent: false }), 'response');
    assert.equal(Buffer.concat(await response.toArray()), '1.1 /one true');
  };
  return withClient(server, use, { ca });
});

test('trailers are sent whether they are added before the head, before the end or just after it', () => {
  const server = http2.createServer((request, response) => {
    const steps = [() => response.writeHead(200), () => response.end('body')];
    steps.splice(request.headers.step, 0, () => response.addTrailers({ sum: 7 }));
    for (const step of steps) step();
  });
  return withClient(server, async (client) => {
    for (const step of [0, 1, 2]) {
      const { body, trailers } = await answerTo(client.request({ step }));
      assert.deepEqual([String(body), trailers.sum], ['body', '7']);
    }
  });
});

test('a body is left out where none is allowed, and the response still finishes', () => {
  let finished;
  const server = http2.createServer((request, response) => {
    finished = once(response, 'finish');
    response.writeHead(Number(request.headers.status)).end('left out');
  });
  return withClient(server, async (client) => {
    for (const [method, status] of [
      ['HEAD', 200],
      ['GET', 204],
      ['GET', 304],
    ]) {
      const { headers, body } = await answerTo(client.request({ ':method': method, status }));
      assert.deepEqual([headers[':status'], body.length], [status, 0]);
      await finished;
    }
  });
});

test('closing the server lets a request finish', () => {
  const server = http2.createServer(async (request, response) => {
    server.close();
    response.end(Buffer.concat(await request.toArray()));
  });
  return withClient(server, async (client) => {
    const request = client.request({ ':method': 'POST' });
    request.write('before ');
    await once(client, 'goaway');
    const [{ body }] = await Promise.all([answerTo(request.end('after')), once(server, 'close')]);
    assert.equal(body, 'before after');
  });
});

test('a request that the server drops while it arrives has no end', () => {
  const server = http2.createServer();
  return withClient(server, async (client) => {
    client.request({ ':method': 'POST' }).write('part');
    const [request, response] = await once(server, 'request');
    await once(request, 'data');
    response.destroy();
    await once(request, 'close');
    await new Promise(setImmediate);
    assert.deepEqual([request.aborted, request.readableEnded], [true, false]);
  });
});
