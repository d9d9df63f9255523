// Early exit, streams: shutdown has a fixed grace period instead of waiting for 'finish'.
const fs = require('node:fs');
const audit = require('../scratch.js')('audit', '');

fs.createWriteStream(audit).end('user signed out');
setTimeout(() => {
  console.log(`audit log holds ${fs.statSync(audit).size} bytes`);
  process.exit();
}, 150);
