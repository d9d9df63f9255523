// Serves the named handler on a free loopback port, and prints the port.
const handlers = {
  plain: () => (_request, response) => {
    response.setHeader('Content-Type', 'text/plain');
    response.end('hello');
  },
  express: () =>
    require('../tests/apps/node_modules/express')().get('/', (request, response) =>
      response.json({ id: 7, host: request.headers.host.length }),
    ),
};
const server = require('node:http').createServer(handlers[process.argv[2]]());
server.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
