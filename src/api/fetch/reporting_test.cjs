const assert = require('node:assert/strict');
const diagnostics = require('node:diagnostics_channel');
const { gzipSync } = require('node:zlib');
const { test } = require('../../../tests/harness.cjs');
const { describeRequest, withServer } = require('./test_servers.cjs');

const stages = `request:create client:beforeConnect client:connected client:sendHeaders request:bodyChunkSent
  request:bodySent request:headers request:bodyChunkReceived request:trailers`.split(/\s+/);

/** The last message on each channel while `act` ran, in the order in which they began. */
async function messagesOf(act) {
  const messages = {};
  const names = [...stages, 'client:connectError', 'request:error'].map((stage) => `undici:${stage}`);
  const note = (message, name) => {
    messages[name.slice('undici:'.length)] = message;
    if (name.endsWith('create')) message.request.addHeader('traceparent', 'id');
  };
  for (const name of names) diagnostics.subscribe(name, note);
  await act();
  for (const name of names) diagnostics.unsubscribe(name, note);
  return messages;
}

test('each stage of a request is published, and a subscriber can add a header', () => {
  const answer = (request, response) => {
    response.setHeader('X-Z', '1').write('');
    response.addTrailers({ Sum: '2' });
    describeRequest(request, response);
  };
  return withServer(answer, async (url) => {
    const seen = await messagesOf(async () => {
      assert.equal((await (await fetch(url, { method: 'POST', body: 'hi' })).json()).headers.traceparent, 'id');
    });
    assert.deepEqual(Object.keys(seen), stages);
    assert.equal(seen['client:sendHeaders'].socket, seen['client:connected'].socket);
    assert.equal(`${seen['request:bodyChunkSent'].chunk}`, 'hi');
    assert.deepEqual(seen['request:headers'].response.headers.slice(0, 2).map(String), ['X-Z', '1']);
    assert.deepEqual(seen['request:trailers'].trailers.map(String), ['Sum', '2']);
  });
});

test('an abort is published with its reason', () => {
  const aborter = new AbortController();
  const reason = new Error('too slow');
  return withServer(
    () => aborter.abort(reason),
    async (url) => {
      const seen = await messagesOf(() => assert.rejects(fetch(url, { signal: aborter.signal })));
      assert.equal(seen['request:error'].error, reason);
    },
  );
});

test('a fetch leaves a resource entry, while the buffer has room', () => {
  const packed = gzipSync('a'.repeat(5000));
  return withServer(
    (_request, response) => response.writeHead(201, { 'content-encoding': 'gzip' }).end(packed),
    async (url) => {
      performance.setResourceTimingBufferSize(2);
      for (const round of ['a', 'b']) {
        performance.clearResourceTimings();
        for (let i = 0; i < 4; i++) await (await fetch(`${url}/${round}`)).text();
        const [entry, ...others] = performance.getEntriesByType('resource');
        const { name, responseStatus, encodedBodySize, decodedBodySize } = entry;
        assert.deepEqual([name, responseStatus, others.length], [`${url}/${round}`, 201, 1]);
        assert.deepEqual([encodedBodySize, decodedBodySize], [packed.length, 5000]);
        const moments = [entry.startTime, entry.requestStart, entry.responseStart, entry.responseEnd];
        assert.deepEqual(
          moments,
          moments.toSorted((a, b) => a - b),
        );
      }
    },
  );
});
