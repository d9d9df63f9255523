// The kernel decides who takes the lock.
const fs = require('node:fs/promises');
const lock = require('../scratch.js')('lock');

Promise.allSettled([1, 2, 3].map((owner) => fs.writeFile(lock, String(owner), { flag: 'wx' }))).then((tries) =>
  console.log(tries.map(({ reason }) => reason?.code ?? 'taken').sort()),
);
