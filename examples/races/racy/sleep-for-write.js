// A sleep used as a wait, files: the test gives a write a tenth of a second.
const fs = require('node:fs');
const settings = require('../scratch.js')('settings', 'old');

fs.writeFile(settings, 'new', () => {});
setTimeout(() => console.log('settings:', fs.readFileSync(settings, 'utf8')), 100);
