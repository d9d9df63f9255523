// Shared state, HTTP: the current user is kept in a module's variable across an await.
const fs = require('node:fs/promises');
const template = require('../scratch.js')('template', 'hello ');

let user;
async function greet(path) {
  user = path.slice(1);
  return (await fs.readFile(template, 'utf8')) + user;
}

require('../serve.js')(greet).then(async ({ get }) => {
  const second = new Promise((resolve) => setTimeout(() => resolve(get('/bob')), 150));
  console.log(await Promise.all([get('/ada'), second]));
});
