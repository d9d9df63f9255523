// Check then act, files: two callers each make a folder if it is missing.
const fs = require('node:fs');
const cache = require('../scratch.js')('cache');

function ensureCache() {
  fs.access(cache, (missing) => {
    if (!missing) return console.log('cache ready');
    fs.mkdir(cache, (error) => console.log(error ? `could not start: ${error.code}` : 'cache ready'));
  });
}

ensureCache();
setTimeout(ensureCache, 80);
