// Assumed completion order, crypto: hashes are paired with users in the order in which they end.
const crypto = require('node:crypto');

const users = [];
const hashes = [];
function register(user) {
  users.push(user);
  crypto.pbkdf2(`${user}'s password`, 'salt', 100, 4, 'sha256', (_error, hash) => hashes.push(hash.toString('hex')));
}

register('ada');
setTimeout(register, 80, 'bob');
process.once('beforeExit', () => console.log(users.map((user, i) => `${user}=${hashes[i]}`).join(' ')));
