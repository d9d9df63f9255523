// A file is replaced by a rename, so a reader sees all of one version.
const fs = require('node:fs/promises');
const scratch = require('../scratch.js');
const state = scratch('state', '{"version":1}');

async function save() {
  await fs.writeFile(scratch('next'), '{"version":2}');
  await fs.rename(scratch('next'), state);
}
const isWhole = async () => JSON.parse(await fs.readFile(state, 'utf8')).version > 0;

Promise.all([isWhole(), save().then(isWhole), isWhole()]).then(console.log);
