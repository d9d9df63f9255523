// Work queued when a fetch settles runs as tick, immediate, timer; the server's close event comes last.
const server = require('http').createServer((_request, response) => response.end('pong'));
server
  .on('close', () => console.log('server closed'))
  .listen(0, '127.0.0.1', () => {
    fetch(`http://127.0.0.1:${server.address().port}/`).then((response) => {
      console.log('response', response.status);
      setTimeout(async () => {
        console.log('timer', await response.text());
        server.close();
      }, 5);
      setImmediate(() => console.log('immediate'));
      process.nextTick(() => console.log('tick'));
    });
  });
