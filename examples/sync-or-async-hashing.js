// The synchronous form holds the loop, so a timer cannot tick. The asynchronous form runs on the pool.
const { pbkdf2, pbkdf2Sync } = require('node:crypto');

const job = ['password', 'salt', 300_000, 64, 'sha512'];
let ticks = 0;
const clock = setInterval(() => ticks++, 5);

pbkdf2Sync(...job);
console.log(`pbkdf2Sync: the timer ticked ${ticks} times`);

pbkdf2(...job, () => {
  console.log(`pbkdf2: the timer ticked ${ticks} times`);
  clearInterval(clock);
});
