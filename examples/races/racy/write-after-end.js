// Use after close, sockets: the server ends an idle connection while its answer is still being read from disk.
const fs = require('node:fs');
const net = require('node:net');
const banner = require('../scratch.js')('banner', 'welcome');

const server = net.createServer({ allowHalfOpen: true }, (socket) => {
  server.close();
  socket.on('error', () => {});
  fs.readFile(banner, (_error, bytes) => socket.write(bytes));
  setTimeout(() => socket.end(), 100);
});
server.listen(0, '127.0.0.1', () => {
  let received = '';
  net
    .connect(server.address().port, '127.0.0.1')
    .on('data', (bytes) => (received += bytes))
    .on('close', () => console.log(`received "${received}"`));
});
