// Use after close, files: an idle timer closes a descriptor that a read still needs.
const fs = require('node:fs');
const fd = fs.openSync(require('../scratch.js')('records', 'first record'), 'r');

fs.read(fd, Buffer.alloc(5), 0, 5, 0, (error, _count, bytes) => console.log(error ? error.code : `read ${bytes}`));
setTimeout(() => fs.closeSync(fd), 100);
