// Only orders that Node guarantees.
const fs = require('node:fs');

fs.readFile(__filename, () => {
  setTimeout(() => console.log('5 first timer'), 0);
  setTimeout(() => console.log('6 second timer'), 0);
  setImmediate(() => console.log('3 first immediate'));
  setImmediate(() => console.log('4 second immediate'));
  queueMicrotask(() => console.log('2 microtask'));
  process.nextTick(() => console.log('1 tick'));
});
