const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test, runRuntime, seededRandom } = require('../../../tests/harness.cjs');
const { withServer } = require('./test_servers.cjs');

const type = { 'content-type': 'text/event-stream; charset=utf-8' };

/** What a source emits until it closes. */
async function eventsOf(url) {
  const source = new EventSource(url);
  const events = [];
  for (const name of ['open', 'message', 'named']) {
    source.addEventListener(name, ({ data, lastEventId }) => events.push([name, data, lastEventId].join('|')));
  }
  while (source.readyState !== EventSource.CLOSED) await once(source, 'error');
  return events;
}

if (typeof EventSource === 'undefined') {
  test('the flag adds the global', () => {
    assert.ok(!process.execArgv.includes('--experimental-eventsource'));
    const { status, stderr } = runRuntime(['--experimental-eventsource', __filename]);
    assert.equal(status, 0, stderr);
  });
} else {
  test('events are the same however they are cut, and each reconnection names the last', () => {
    const text =
      '\ufeffretry: 1\n: note\rid: é\r\nevent: named\ndata: a\r\ndata\n\r\ndata:€\r\revent: x\n\nid: 9\ndata: cut';
    const bytes = Buffer.from(text);
    const random = seededRandom(1);
    const lastIds = [];
    const answer = async (request, response) => {
      const count = lastIds.push(Buffer.from(request.headers['last-event-id'] ?? '', 'latin1').toString());
      if (count > 5) return response.writeHead(204).end();
      response.writeHead(200, type);
      for (let at = 0, end = 0; at < bytes.length; at = end) {
        end = at + 1 + Math.floor(random() * count);
        await new Promise((resolve) => response.write(bytes.subarray(at, end), () => setImmediate(resolve)));
      }
      response.end();
    };
    return withServer(answer, async (url) => {
      assert.deepEqual(await eventsOf(url), Array(5).fill(['open||', 'named|a\n|é', 'message|€|é']).flat());
      assert.deepEqual(lastIds, ['', 'é', 'é', 'é', 'é', 'é']);
    });
  });

  test('another type of answer closes it', () =>
    withServer(
      (_request, response) => response.end('data: a\n\n'),
      async (url) => assert.deepEqual(await eventsOf(url), []),
    ));

  test('close() stops the events and the connection', () => {
    let closed;
    const answer = (_request, response) => {
      closed = once(response, 'close');
      response.writeHead(200, type).write('data: a\n\ndata: b\n\n');
    };
    return withServer(answer, async (url) => {
      const source = new EventSource(url);
      const seen = [];
      source.onerror = source.onmessage = ({ data }) => source.close(seen.push(data));
      await once(source, 'open');
      await closed;
      assert.deepEqual(seen, ['a']);
    });
  });
}
