// What proxy agents and mocking packages rely on, beyond the documented API.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { readdirSync } = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { test } = require('../../../tests/harness.cjs');
const { withServer } = require('../http/test_server.cjs');

test('an agent can tell from the stack that https is asking', () => {
  const agent = {
    addRequest() {},
    get protocol() {
      return new Error().stack.includes('node:https:') ? 'https:' : 'http:';
    },
  };
  assert.deepEqual(
    [https, http].map((module) => module.request({ agent }).protocol),
    ['https:', 'http:'],
  );
});

/** Plays the server from inside the client's socket, which never connects. */
function actOut(socket) {
  socket._writeGeneric = (_isList, _data, _encoding, done) => {
    done();
    setImmediate(() => socket.push('HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 6\r\n\r\nmocked'));
  };
  socket.once('connectionAttempt', () => {
    const handle = socket._handle;
    handle.connect = (request) => void setImmediate(() => request.oncomplete(0));
    if (!socket.encrypted) return;
    const key = Object.getOwnPropertySymbols(socket).find(({ description }) => description === 'connect-options');
    socket[key].checkServerIdentity = handle.verifyError = () => undefined;
    socket.once('connect', () => handle.onhandshakedone());
  });
}

test('a connection can be acted out through its handle, and leaves no descriptor behind', () =>
  withServer(assert.fail, async (port) => {
    const { connect } = net.Socket.prototype;
    const closings = [];
    const descriptors = readdirSync('/proc/self/fd').length;
    net.Socket.prototype.connect = function (...args) {
      actOut(this);
      closings.push(once(this, 'close'));
      return connect.apply(this, args);
    };
    for (const [scheme, module] of Object.entries({ http, https })) {
      const url = `${scheme}://127.0.0.1:${port}`;
      const [response] = await once(module.get(url), 'response');
      assert.deepEqual([`${await response.toArray()}`, await (await fetch(url)).text()], ['mocked', 'mocked']);
    }
    net.Socket.prototype.connect = connect;
    await Promise.all(closings);
    assert.equal(readdirSync('/proc/self/fd').length, descriptors);
  }));

test('a borrowed parser can be removed and freed', () => {
  const { HTTPParser } = require('node:_http_common');
  const parser = new HTTPParser();
  parser.initialize(HTTPParser.REQUEST, {});
  parser.remove();
  parser.free();
  assert.throws(() => parser.execute(Buffer.from('GET')), { code: 'ERR_INVALID_STATE' });
});
