// Promise.all pairs results with inputs, whichever ends first.
const crypto = require('node:crypto');
const { promisify } = require('node:util');

Promise.all([
  promisify(crypto.pbkdf2)('ada', 'salt', 100, 4, 'sha256'),
  promisify(crypto.scrypt)('bob', 'salt', 4, { N: 256 }),
  promisify(crypto.hkdf)('sha256', 'cy', 'salt', '', 4),
]).then((hashes) => console.log(hashes.map((hash) => Buffer.from(hash).toString('hex'))));
