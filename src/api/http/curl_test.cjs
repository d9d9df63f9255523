// The server, as a client that shares no code with it sees it.
const assert = require('node:assert');
const { execFile } = require('node:child_process');
const { createHash } = require('node:crypto');
const { promisify } = require('node:util');
const { test, scratchDir } = require('../../../tests/harness.cjs');
const { withServer } = require('./test_server.cjs');

const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

async function curl(...args) {
  return (await promisify(execFile)('curl', ['-q', '-sS', '--noproxy', '*', ...args], { maxBuffer: 1 << 24 })).stdout;
}

async function handler(request, response) {
  const body = Buffer.concat(await request.toArray());
  if (request.url === '/pieces') for (let i = 0; i < 1000; i++) response.write(`é${i}`.repeat(100));
  response.end(request.method === 'PUT' ? digest(body) : `${request.method} ${request.url};`);
}

test('curl reuses its connection, also after HEAD', () =>
  withServer(handler, async (port) => {
    const url = `http://127.0.0.1:${port}`;
    assert.strictEqual(await curl('-w', '%{num_connects} ', `${url}/a`, `${url}/b`), 'GET /a;1 GET /b;0 ');
    assert.match(
      await curl('-I', `${url}/a`, '--next', '--noproxy', '*', `${url}/b`),
      /^HTTP\/1.1 200 OK\r\n[\s\S]*\r\n\r\nGET \/b;$/,
    );
  }));

test('curl reads a streamed body over HTTP/1.1 and HTTP/1.0', () =>
  withServer(handler, async (port) => {
    const expected = `${Array.from({ length: 1000 }, (_, i) => `é${i}`.repeat(100)).join('')}GET /pieces;`;
    for (const version of ['--http1.1', '--http1.0']) {
      assert.strictEqual(digest(await curl(version, `http://127.0.0.1:${port}/pieces`)), digest(expected));
    }
  }));

test('curl uploads with a length or in chunks, after 100 Continue', () =>
  withServer(handler, async (port) => {
    const bytes = Buffer.from(new Uint32Array(1 << 19).map((_, i) => i).buffer);
    const upload = [
      '-T',
      `${scratchDir({ body: bytes })}/body`,
      '-H',
      'Expect: 100-continue',
      `http://127.0.0.1:${port}/up`,
    ];
    assert.strictEqual(await curl(...upload), digest(bytes));
    assert.strictEqual(await curl('-H', 'Transfer-Encoding: chunked', ...upload), digest(bytes));
  }));
