// A server and its clients on loopback, for the tests beside this file.
const { once } = require('node:events');
const tls = require('node:tls');
const { loopbackCredentials } = require('../../../tests/certificates.cjs');

const loopback = loopbackCredentials();

/** Runs `body(connect, server)` with a server that answers 'hello' unless it is given another handler. */
async function withServer(options, body, handler = (socket) => socket.end('hello')) {
  const server = tls.createServer({ ...loopback.credentials, ...options }, (socket) => {
    socket.on('error', () => {});
    handler(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const connect = (more) => tls.connect({ host: '127.0.0.1', port: server.address().port, ca: loopback.ca, ...more });
  try {
    await body(connect, server);
  } finally {
    server.close();
  }
}

async function readAll(stream) {
  return Buffer.concat(await stream.toArray());
}

/** The text that was received, or the code of the error. */
function outcomeOf(socket) {
  return readAll(socket).then(String, (error) => error.code);
}

module.exports = { ...loopback, outcomeOf, readAll, withServer };
