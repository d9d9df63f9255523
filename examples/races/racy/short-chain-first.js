// Assumed completion order, files: one read "always" ends before a slow hash, a write and a rename.
const { scrypt } = require('node:crypto');
const fs = require('node:fs/promises');
const { promisify } = require('node:util');
const scratch = require('../scratch.js');

let owner;
fs.readFile(scratch('owner', 'ada'), 'utf8').then((name) => (owner = name));

async function saveKey() {
  await fs.writeFile(scratch('key.tmp'), await promisify(scrypt)('passphrase', 'salt', 16, { N: 4096 }));
  await fs.rename(scratch('key.tmp'), scratch('key'));
  console.log('saved the key of', owner);
}

saveKey();
