// Polling is slow, but it is a real wait.
const fs = require('node:fs');
const { setImmediate, setTimeout } = require('node:timers/promises');
const marker = require('../scratch.js')('marker');

async function main() {
  let written = false;
  fs.writeFile(marker, 'ready', () => (written = true));
  while (!fs.existsSync(marker)) await setTimeout(10);
  while (!written) await setImmediate();
  console.log(fs.readFileSync(marker, 'utf8'));
}

main();
