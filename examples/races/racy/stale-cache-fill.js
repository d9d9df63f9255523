// Stale write-back, files: a slow read fills the cache after an update has invalidated it.
const fs = require('node:fs');
const file = require('../scratch.js')('price', '10');

let cached;
fs.readFile(file, 'utf8', (_error, price) => {
  cached = price;
});
setTimeout(() => {
  fs.writeFileSync(file, '12');
  cached = undefined;
}, 80);
process.once('beforeExit', () => console.log('price:', cached ?? fs.readFileSync(file, 'utf8')));
