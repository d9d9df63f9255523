// Each datagram is sent when the one before has been answered.
const dgram = require('node:dgram');

const [server, client] = [dgram.createSocket('udp4'), dgram.createSocket('udp4')];
const ping = (count) => client.send(String(count), server.address().port, '127.0.0.1');
server.on('message', (message, { port, address }) => server.send(message, port, address));
client.on('message', (message) => {
  console.log(`pong ${message}`);
  if (Number(message) < 3) return ping(Number(message) + 1);
  client.close();
  server.close();
});
server.bind(0, '127.0.0.1', () => ping(1));
