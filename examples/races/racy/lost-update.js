// Lost update, files: two visits each read a counter, add one and write it back.
const fs = require('node:fs/promises');
const counter = require('../scratch.js')('visits', '0');

async function visit() {
  const visits = Number(await fs.readFile(counter, 'utf8'));
  await fs.writeFile(counter, String(visits + 1));
}

const later = new Promise((resolve) => setTimeout(() => resolve(visit()), 80));
Promise.all([visit(), later]).then(async () => console.log('visits:', await fs.readFile(counter, 'utf8')));
