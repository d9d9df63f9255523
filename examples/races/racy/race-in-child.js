// A race inside a child rondo process: the helper reports a setting that it has not waited for.
const { fork } = require('node:child_process');
const fs = require('node:fs');

if (process.send) {
  let mode = 'default';
  fs.readFile(process.argv[2], 'utf8', (_error, text) => (mode = text));
  setTimeout(() => process.send(mode), 100);
} else {
  fork(__filename, [require('../scratch.js')('mode', 'strict')]).on('message', (mode) => console.log('mode:', mode));
}
