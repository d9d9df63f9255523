// Loopback servers for the tests of fetch and WebSocket.
const { once } = require('node:events');

/** Runs `use` with the server's URL, and then closes it and its connections. */
async function serving(server, use, scheme = 'http') {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await use(`${scheme}://127.0.0.1:${server.address().port}`, sockets);
  } finally {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
}

const withServer = (handler, use) => serving(require('node:http').createServer(handler), use);

/** Answers with what it was sent, as JSON. */
async function describeRequest(request, response) {
  const body = Buffer.concat(await request.toArray().catch(() => [])).toString();
  response.end(JSON.stringify({ method: request.method, url: request.url, headers: request.headers, body }));
}

module.exports = { describeRequest, serving, withServer };
