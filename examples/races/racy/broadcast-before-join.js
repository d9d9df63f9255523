// A sleep used as a wait, sockets: the room is told the news once everybody "must have" joined.
const net = require('node:net');

const room = [];
const server = net.createServer((socket) => room.push(socket));
server.listen(0, '127.0.0.1', () => {
  for (let i = 0; i < 2; i++)
    net
      .connect(server.address().port, '127.0.0.1')
      .on('error', () => {})
      .resume();
  setTimeout(() => {
    console.log(room.length === 2 ? 'everybody heard' : 'somebody missed it');
    for (const socket of room) socket.end('news');
    server.close();
  }, 100);
});
