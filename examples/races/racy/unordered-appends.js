// Assumed completion order, files: a logger does not wait for one append before the next.
const fs = require('node:fs');
const log = require('../scratch.js')('log', '');

const note = (line) => fs.appendFile(log, `${line};`, () => {});
note('begin');
setTimeout(note, 80, 'commit');
process.once('beforeExit', () => console.log(fs.readFileSync(log, 'utf8')));
