// Updates of a counter go through one queue.
const fs = require('node:fs/promises');
const counter = require('../scratch.js')('visits', '0');

let queue = Promise.resolve();
const add = async () => fs.writeFile(counter, String(Number(await fs.readFile(counter, 'utf8')) + 1));
const visit = () => (queue = queue.then(add));

visit();
setTimeout(visit, 20);
setTimeout(() => visit().then(async () => console.log('visits:', await fs.readFile(counter, 'utf8'))), 80);
