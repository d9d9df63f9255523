// ws: HTTP upgrade, subprotocols, per-message deflate, fragments, ping and close codes.
const { WebSocketServer, WebSocket: Client } = require('ws');
const { createHash } = require('crypto'),
  { once } = require('events'),
  http = require('http');
const wss = new WebSocketServer({ noServer: true, perMessageDeflate: true });
const server = http.createServer().on('upgrade', (req, socket, head) => {
  if (req.url !== '/room') return socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n');
  wss.handleUpgrade(req, socket, head, (peer) =>
    peer.on('message', (data, binary) => {
      if (binary) return peer.send(`${data.length} bytes, sha1 ${createHash('sha1').update(data).digest('hex')}`);
      if (String(data) === 'leave') return peer.close(4001, 'à bientôt');
      for (const other of wss.clients) other.send(`room: ${data}`);
    }),
  );
});
server.listen(0, '127.0.0.1', async () => {
  const url = `ws://127.0.0.1:${server.address().port}`;
  const a = new Client(`${url}/room`, ['chat.v2', 'chat.v1']),
    b = new WebSocket(`${url}/room`);
  await Promise.all([once(a, 'open'), once(b, 'open')]);
  console.log('negotiated', a.protocol, a.extensions);
  a.send('good ', { fin: false });
  a.send('morning ☀', { fin: true });
  const [[own], [event]] = await Promise.all([once(a, 'message'), once(b, 'message')]);
  console.log('ws client:', String(own), '| global WebSocket:', event.data);
  a.send(Buffer.from(Uint32Array.from({ length: 250000 }, (_, i) => i * 7919).buffer));
  console.log('upload', String((await once(a, 'message'))[0]));
  a.ping('beat');
  console.log('pong', String((await once(a, 'pong'))[0]));
  console.log('refused', (await once(new Client(`${url}/attic`), 'error'))[0].message);
  a.send('leave');
  console.log('closed', ...(await once(a, 'close')).map(String));
  b.send('leave');
  const [bye] = await once(b, 'close');
  console.log('closed', bye.code, bye.reason, bye.wasClean);
  wss.close(() => server.close());
});
