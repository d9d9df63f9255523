// Use before initialisation, crypto: the first request may come before the key has been derived.
const crypto = require('node:crypto');

let key;
crypto.scrypt('passphrase', 'salt', 16, { N: 256 }, (_error, derived) => {
  key = derived;
});
setTimeout(() => console.log(crypto.createHmac('sha256', key).update('cookie').digest('hex')), 100);
