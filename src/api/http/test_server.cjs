// Servers and raw clients on loopback, for the HTTP tests.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');

/** Runs `use(port, server)` against a new server, and closes that afterwards. */
async function withServer(handler, use, options = {}) {
  const server = http.createServer(options, handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await use(server.address().port, server);
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

async function readAll(stream) {
  return Buffer.concat(await stream.toArray()).toString('latin1');
}

/** Sends bytes, and gives all that comes back until the server closes, less the dates. */
async function exchange(port, bytes) {
  const socket = net.connect(port, '127.0.0.1');
  socket.write(bytes, 'latin1');
  return (await readAll(socket)).replace(/Date: .*\r\n/g, '');
}

/** Gives the response, with its `body` and the request that it answers. */
async function ask(port, options = {}, body = undefined) {
  const [response] = await once(http.request({ host: '127.0.0.1', port, ...options }).end(body), 'response');
  return Object.assign(response, { body: await readAll(response) });
}

const get = (path, extra = '') => `GET ${path} HTTP/1.1\r\nHost: test\r\n${extra}\r\n`;
const lastGet = (path) => get(path, 'Connection: close\r\n');

module.exports = { withServer, readAll, exchange, ask, get, lastGet };
