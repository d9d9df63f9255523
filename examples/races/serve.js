// The HTTP plumbing that the examples share.
const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');

/** Serves what `answer(path)` returns on loopback. `get(path)` asks for it on a connection of its own. */
module.exports = async (answer) => {
  const server = http.createServer(async (request, response) => response.end(await answer(request.url)));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const get = async (path) => text((await once(http.get(origin + path, { agent: false }), 'response'))[0]);
  return { server, origin, get };
};
