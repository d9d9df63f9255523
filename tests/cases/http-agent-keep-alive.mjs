// A keep-alive agent reuses its connection, queues past maxSockets, and its idle sockets do not hold the process.
import { once } from 'node:events';
import http from 'node:http';

let connections = 0;
const server = http.createServer((_req, res) => setTimeout(() => res.end('ok'), 5));
server.keepAliveTimeout = 60_000;
server.on('connection', (socket) => {
  connections++;
  socket.unref();
});
await once(server.listen(0, '127.0.0.1'), 'listening');
server.unref();

const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
async function get() {
  const req = http.get({ host: '127.0.0.1', port: server.address().port, agent });
  const [res] = await once(req, 'response');
  await once(res.resume(), 'end');
  await new Promise((resolve) => setImmediate(resolve));
  return req.reusedSocket;
}
const count = (lists) => Object.values(lists).flat().length;

console.log(`one at a time, reused: ${[await get(), await get(), await get()]}; connections ${connections}`);
const burst = Array.from({ length: 6 }, get);
console.log(`burst: active ${count(agent.sockets)}, queued ${count(agent.requests)}`);
await Promise.all(burst);
console.log(`after: connections ${connections}, idle ${count(agent.freeSockets)}`);
