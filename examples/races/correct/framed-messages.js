// Messages end at a newline, wherever the chunks end.
const net = require('node:net');
const readline = require('node:readline');

const server = net.createServer((socket) => {
  server.close();
  readline.createInterface({ input: socket }).on('line', (line) => console.log(`message: ${line}`));
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1', () => {
    client.write('login\nlog');
    setTimeout(() => client.end('out\n'), 80);
  });
});
