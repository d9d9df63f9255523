// When the connection closes before a fetch body is complete, text() and reader.closed reject instead of hanging or succeeding.
import { once } from 'node:events';
import net from 'node:net';

const replies = {
  '/length': 'Content-Length: 50\r\n\r\npart',
  '/chunked': 'Transfer-Encoding: chunked\r\n\r\n4\r\npart\r\n',
};
let current;
const server = net.createServer((socket) => {
  current = socket.on('error', () => {});
  socket.once('data', (request) => socket.write(`HTTP/1.1 200 OK\r\n${replies[request.toString().split(' ')[1]]}`));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const open = (route) => fetch(`http://127.0.0.1:${server.address().port}${route}`);

function outcome(promise) {
  let timer;
  const limit = new Promise((resolve) => {
    timer = setTimeout(resolve, 1500, 'still pending');
  });
  return Promise.race([
    promise.then(
      () => 'resolved',
      (error) => `rejected with ${error.name}`,
    ),
    limit,
  ]).finally(() => clearTimeout(timer));
}

for (const route of Object.keys(replies)) {
  const response = await open(route);
  current.end();
  console.log(`${route.slice(1)} text(): status ${response.status}, ${await outcome(response.text())}`);
}

const reader = (await open('/chunked')).body.getReader();
console.log(`first read: ${Buffer.from((await reader.read()).value)}`);
current.end();
console.log(`reader.closed: ${await outcome(reader.closed)}`);
server.close();
