// Pipelined requests are answered in request order, also when a later body is still arriving as earlier responses end.
const http = require('node:http');
const net = require('node:net');

const server = http.createServer((req, res) => {
  let body = '';
  req.on('data', (chunk) => {
    body += chunk;
  });
  req.on('end', () => {
    const reply = () => res.end(`<${req.url.slice(1)}:${body}>`);
    if (req.url === '/slow') setTimeout(reply, 30);
    else reply();
  });
});

const head = (name, length, extra = '') =>
  `POST /${name} HTTP/1.1\r\nHost: test\r\nContent-Length: ${length}\r\n${extra}\r\n`;

server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  client.write(`${head('slow', 1)}a${head('quick', 1)}b${head('split', 6, 'Connection: close\r\n')}cde`);
  let wire = '';
  let sentRest = false;
  client.on('data', (chunk) => {
    wire += chunk;
    if (sentRest || !wire.includes('<quick:')) return;
    sentRest = true;
    client.write('fgh');
  });
  client.on('close', () => {
    console.log(wire.match(/HTTP\/1\.1 \d+|<[^>]*>/g).join('\n'));
    server.close(() => console.log('server closed'));
  });
});
