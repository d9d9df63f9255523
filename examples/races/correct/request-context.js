// Each request keeps its user in an AsyncLocalStorage.
const { AsyncLocalStorage } = require('node:async_hooks');
const fs = require('node:fs/promises');
const template = require('../scratch.js')('template', 'hello ');

const user = new AsyncLocalStorage();
const greet = async () => (await fs.readFile(template, 'utf8')) + user.getStore();

require('../serve.js')((path) => user.run(path.slice(1), greet)).then(async ({ get }) => {
  console.log(await Promise.all(['/ada', '/bob', '/cy'].map(get)));
});
