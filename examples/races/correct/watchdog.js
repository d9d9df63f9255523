// Thirty steps under a two-second timeout, while a spinner turns.
const fs = require('node:fs/promises');
const file = require('../scratch.js')('steps', '');

async function main() {
  const watchdog = setTimeout(() => console.log('timed out'), 2000);
  const spinner = setInterval(() => {}, 50);
  for (let step = 0; step < 30; step++) await fs.appendFile(file, '.');
  clearInterval(spinner);
  clearTimeout(watchdog);
  console.log((await fs.stat(file)).size, 'steps');
}

main();
