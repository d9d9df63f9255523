const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');
const zlib = require('node:zlib');
const { test } = require('../../../tests/harness.cjs');
const { serving } = require('../fetch/test_servers.cjs');

const frame = (first, payload = '') => Buffer.from([first, Buffer.from(payload).length, ...Buffer.from(payload)]);

/** Emits 'frame' with the first byte and the unmasked payload of each. */
function readFrames(socket) {
  let input = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    for (input = Buffer.concat([input, chunk]); input.length >= 6; ) {
      const short = input[1] & 127;
      const start = { 126: 8, 127: 14 }[short] ?? 6;
      if (input.length < start) return;
      const size = short < 126 ? short : input.readUIntBE(short === 126 ? 2 : 6, short === 126 ? 2 : 4);
      if (input.length < start + size) return;
      const header = input.subarray(0, start);
      const payload = input.subarray(start, start + size).map((byte, i) => byte ^ header[start - 4 + (i % 4)]);
      input = input.subarray(start + size);
      socket.emit('frame', header, payload);
    }
  });
}

function echo(socket) {
  socket.on('frame', (header, payload) => {
    socket.write(Buffer.concat([Buffer.from([header[0], header[1] & 127]), header.subarray(2, -4), payload]));
    if (header[0] === 0x88) socket.end();
  });
}

function withPeer({ onOpen = echo, fields = '', early = '' }, use) {
  const server = http.createServer().on('upgrade', (request, socket) => {
    const key = `${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = `Sec-WebSocket-Accept: ${createHash('sha1').update(key).digest('base64')}`;
    const head = `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n${fields}${accept}\r\n\r\n`;
    socket.write(Buffer.concat([Buffer.from(head), Buffer.from(early)]));
    readFrames(socket.on('end', () => socket.end()));
    onOpen(socket);
  });
  return serving(server, use, 'ws');
}

/** Every event, up to the last. */
function eventsOf(client) {
  const events = [];
  client.binaryType = 'arraybuffer';
  client.onmessage = ({ data }) => events.push(typeof data === 'string' ? data : Buffer.from(data));
  client.onerror = () => events.push('error');
  return new Promise((resolve) => {
    client.onclose = ({ code, reason, wasClean }) => resolve([...events, `${code} ${reason} ${wasClean}`]);
  });
}

test('messages of every size and kind keep their order', () =>
  withPeer({ fields: 'Sec-WebSocket-Protocol: b\r\n' }, async (url) => {
    const client = new WebSocket(url, ['a', 'b']);
    const events = eventsOf(client);
    await once(client, 'open');
    const messages = ['', 'é'.repeat(63), Buffer.alloc(125, 1), Buffer.alloc(70_000, 'abc'), 'last'];
    for (const [index, message] of messages.entries()) client.send(index === 2 ? new Blob([message]) : message);
    assert.deepEqual([client.protocol, client.bufferedAmount], ['b', 70_255]);
    client.addEventListener('message', ({ data }) => data === 'last' && client.close(4000, 'bientôt'));
    assert.deepEqual(await events, [...messages, '4000 bientôt true']);
    assert.equal(client.bufferedAmount, 0);
  }));

test('frames that come with the handshake are read, and a ping among fragments is answered', () => {
  const early = Buffer.concat([frame(0x01, 'a'), frame(0x89, 'ping'), frame(0x80, 'b')]);
  const onOpen = (socket) =>
    socket.once('frame', (header, payload) =>
      socket.end(Buffer.concat([frame(0x81, `${header[0]} ${payload}`), frame(0x88)])),
    );
  return withPeer({ onOpen, early }, async (url) => {
    assert.deepEqual(await eventsOf(new WebSocket(url)), ['ab', '138 ping', '1005  true']);
  });
});

test('a message is read though the server ends straight after the handshake', () =>
  withPeer({ onOpen: (socket) => socket.end(), early: [...frame(0x81, 'a'), ...frame(0x88)] }, async (url) => {
    assert.equal((await eventsOf(new WebSocket(url)))[0], 'a');
  }));

test('compressed messages share their history', async () => {
  const deflate = zlib.createDeflateRaw();
  const message = 'again and again '.repeat(500);
  const frames = [];
  for (let i = 0; i < 2; i++) {
    deflate.write(message);
    await new Promise((resolve) => deflate.flush(zlib.constants.Z_SYNC_FLUSH, resolve));
    frames.push(frame(0xc1, deflate.read().subarray(0, -4)));
  }
  const peer = { fields: 'Sec-WebSocket-Extensions: permessage-deflate\r\n', early: Buffer.concat(frames) };
  await withPeer(peer, async (url) => {
    const client = new WebSocket(url);
    const events = eventsOf(client);
    let left = frames.length;
    client.addEventListener('message', () => --left === 0 && client.close(1000));
    assert.deepEqual(await events, [message, message, '1000  true']);
  });
});

test('a fault in the handshake or a frame, or a lost connection, ends in an error', async () => {
  const peers = [
    { fields: 'Sec-WebSocket-Accept: wrong\r\n' },
    { fields: 'Sec-WebSocket-Extensions: unknown\r\n' },
    { early: frame(0x81, [0xff]), onOpen() {} },
    { early: frame(0x88, [3, 237]), onOpen() {} },
    { onOpen: (socket) => socket.end() },
  ];
  for (const peer of peers) {
    assert.deepEqual((await withPeer(peer, (url) => eventsOf(new WebSocket(url)))).slice(-2), ['error', '1006  false']);
  }
});

test('closing before the handshake is over fails the connection', () =>
  withPeer({}, async (url) => {
    const client = new WebSocket(url);
    const events = eventsOf(client);
    assert.throws(() => client.send(''), { name: 'InvalidStateError' });
    client.close();
    assert.deepEqual(await events, ['error', '1006  false']);
  }));
