// A server and a client on loopback, for the tests in this folder.
const { once } = require('node:events');
const http2 = require('node:http2');

/** Runs `use(client, port)`, and then closes both sides. */
async function withClient(server, use, options) {
  const sessions = [];
  server.on('session', (session) => sessions.push(session));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const client = http2.connect(`${options?.ca ? 'https' : 'http'}://127.0.0.1:${port}`, options);
  try {
    await once(client, 'remoteSettings');
    await use(client, port);
  } finally {
    for (const session of [client, ...sessions]) session.destroy();
    server.close();
  }
}

const serving = (onStream, options) => http2.createServer(options).on('stream', onStream);

async function answerTo(request) {
  const answer = {};
  request.on('trailers', (trailers) => {
    answer.trailers = trailers;
  });
  [answer.headers] = await once(request, 'response');
  answer.body = Buffer.concat(await request.toArray());
  return answer;
}

/** Everything that was sent before has been dealt with by the peer. */
const roundTrip = (session) => new Promise((resolve) => session.ping(resolve));

module.exports = { answerTo, roundTrip, serving, withClient };
