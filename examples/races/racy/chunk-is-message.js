// Assumed framing, sockets: the server takes each chunk for one message.
const net = require('node:net');

const server = net.createServer((socket) => {
  server.close();
  socket.on('data', (chunk) => console.log(`message: ${chunk}`));
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1', () => {
    client.write('login');
    setTimeout(() => client.end('logout'), 80);
  });
});
