// Two megabytes there and back, with backpressure, under a timeout.
const net = require('node:net');
const { buffer } = require('node:stream/consumers');

const sent = Buffer.alloc(2 << 20, 'the quick brown fox ');
const server = net.createServer((socket) => socket.pipe(socket));
server.listen(0, '127.0.0.1', async () => {
  const client = net.connect({ port: server.address().port, host: '127.0.0.1', signal: AbortSignal.timeout(10_000) });
  console.log('intact:', sent.equals(await buffer(client.end(sent))));
  server.close();
});
