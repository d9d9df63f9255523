// The order of the loop's phases. Each line is numbered in the order in which it is printed.
const fs = require('node:fs');

console.log('1. the main script runs to its end first');

fs.readFile(__filename, () => {
  console.log('4. poll: a file has been read');
  setTimeout(() => console.log('8. timers: a zero timer waits for the next turn'), 0);
  setImmediate(() => console.log('7. check: an immediate follows poll in the same turn'));
  Promise.resolve().then(() => console.log('6. after that callback: then its promises'));
  process.nextTick(() => console.log('5. after that callback: first its ticks'));
});

Promise.resolve().then(() => console.log('3. then promises'));
process.nextTick(() => console.log('2. then ticks'));
process.on('exit', () => console.log('9. nothing is left, so the process exits'));
