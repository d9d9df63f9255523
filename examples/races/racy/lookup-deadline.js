// Double callback, DNS: the deadline and the answer can both call back.
const dns = require('node:dns');

function resolveWithin(ms, callback) {
  const deadline = setTimeout(callback, ms, 'timed out');
  dns.lookup('localhost', () => {
    clearTimeout(deadline);
    callback('answered');
  });
}

resolveWithin(200, console.log);
