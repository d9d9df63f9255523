import assert from 'node:assert';
import fs from 'node:fs';
import { createRequire, registerHooks } from 'node:module';
import { pathToFileURL } from 'node:url';
import { runRuntime, scratchDir, test } from '../../../tests/harness.cjs';

const require = createRequire(import.meta.url);

test('import.meta describes a module whose path needs escaping', async () => {
  const dir = scratchDir({ 'é #1/a.mjs': 'export default import.meta' });
  const url = pathToFileURL(`${dir}/é #1/a.mjs`).href;
  const { default: meta } = await import(`${url}?v=1`);
  assert.deepStrictEqual([meta.url, meta.dirname, meta.main], [`${url}?v=1`, `${dir}/é #1`, false]);
  assert.strictEqual(meta.resolve('./gone.js'), url.replace('a.mjs', 'gone.js'));
  assert.strictEqual(import.meta.main, true);
});

test('CommonJS gives the names in its source and in what it re-exports', async () => {
  const dir = scratchDir({
    'a.js': "module.exports = { ...require('./b'), own }; function own() {}",
    'b.js': 'exports.b = 1',
  });
  const namespace = await import(`${dir}/a.js`);
  assert.deepStrictEqual(Object.keys(namespace), ['b', 'default', 'module.exports', 'own']);
  assert.strictEqual(namespace.default, require(`${dir}/a.js`));
});

test('an assigned name of CommonJS stays importable when a getter replaces it', async () => {
  const dir = scratchDir({
    'a.js': `exports.assigned = void 0;
      Object.defineProperty(exports, "assigned", { enumerable: true, get: function () { return Math.abs(-1); } });
      Object.defineProperty(exports, "plain", { value: 2 });
      Object.defineProperty(exports, "onlyGetter", { get: () => 3 });`,
  });
  const { assigned, plain, onlyGetter } = await import(`${dir}/a.js`);
  assert.deepStrictEqual([assigned, plain, onlyGetter], [1, 2, undefined]);
});

test('JSON needs its attribute, and is shared with require', async () => {
  const file = `${scratchDir({ 'a.json': '{"a":1}' })}/a.json`;
  await assert.rejects(import(file), { code: 'ERR_IMPORT_ATTRIBUTE_MISSING' });
  assert.strictEqual((await import(file, { with: { type: 'json' } })).default, require(file));
  assert.strictEqual((await import('data:application/json;base64,Mg==', { with: { type: 'json' } })).default, 2);
});

test('a graph that lacked a file loads once the file is there', async () => {
  const dir = scratchDir({ 'a.mjs': "export * from './b.mjs'", 'b.mjs': "export * from './c.mjs'" });
  const message = `Cannot find module '${dir}/c.mjs' imported from ${dir}/b.mjs`;
  await assert.rejects(import(`${dir}/a.mjs`), { code: 'ERR_MODULE_NOT_FOUND', message });
  fs.writeFileSync(`${dir}/c.mjs`, 'export const c = 1');
  assert.strictEqual((await import(`${dir}/a.mjs?again`)).c, 1);
});

test('require gives an ES module with live bindings, found by its syntax', () => {
  const dir = scratchDir({
    'a.js': 'export let n = 0; export default () => ++n;',
    'own.mjs': 'const value = 5; export { value as "module.exports" };',
    'waits.mjs': 'await 0',
    'cycle.mjs': "import './cycle.cjs'",
    'cycle.cjs': "require('./cycle.mjs')",
  });
  const counter = require(`${dir}/a.js`);
  counter.default();
  assert.deepStrictEqual([counter.n, counter.__esModule, require(`${dir}/own.mjs`)], [1, true, 5]);
  assert.throws(() => require(`${dir}/waits.mjs`), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  assert.throws(() => require(`${dir}/cycle.mjs`), { code: 'ERR_REQUIRE_CYCLE_MODULE' });
});

test('a builtin gives the same value by name, by namespace and by require', async () => {
  const dir = scratchDir({
    'named.mjs': "import { promises as p } from 'node:fs'; export default p;",
    'mixed.mjs':
      "import os from 'os'; import /* all */ * as all from 'os'; export default all.constants === os.constants;",
  });
  assert.strictEqual((await import(`${dir}/named.mjs`)).default, fs.promises);
  assert.strictEqual((await import(`${dir}/mixed.mjs`)).default, true);
  assert.deepStrictEqual({ ...(await import('node:fs')) }, { ...fs, default: fs });
});

test('WebAssembly imports from JavaScript', async () => {
  // (module (import "./f.mjs" "f" (func (result i32))) (export "g" (func 0)))
  const bytes = Buffer.from('0061736d010000000105016000017f020d01072e2f662e6d6a730166000007050101670000', 'hex');
  const dir = scratchDir({ 'a.wasm': bytes, 'f.mjs': 'export const f = () => 7' });
  assert.strictEqual(runRuntime(['-e', `import { g } from '${dir}/a.wasm'; console.log(g())`]).stdout, '7\n');
});

test('hooks serve both loaders, newest first, until they are deregistered', async () => {
  const virtual = registerHooks({
    resolve: (name, context, next) =>
      name.startsWith('v-') ? { url: `v:${name}`, shortCircuit: true } : next(name, context),
    load: (url, context, next) =>
      url.startsWith('v:')
        ? { format: 'module', source: 'export const n = 1', shortCircuit: true }
        : next(url, context),
  });
  const doubling = registerHooks({
    load(url, context, next) {
      const loaded = next(url, context);
      return { ...loaded, source: `${loaded.source} * 2` };
    },
  });
  assert.deepStrictEqual([require('v-a').n, (await import('v-b')).n], [2, 2]);
  doubling.deregister();
  virtual.deregister();
  await assert.rejects(import('v-c'), { code: 'ERR_MODULE_NOT_FOUND' });
});

test('an entry point runs after --import, and must settle', () => {
  const cwd = scratchDir({
    'first.mjs': 'await 0; console.log(1)',
    'main.cjs': 'console.log(require.main === module)',
  });
  assert.strictEqual(runRuntime(['--import', './first.mjs', 'main.cjs'], { cwd }).stdout, '1\ntrue\n');
  const stuck = runRuntime(['--input-type=module', '-e', 'await new Promise(() => {})']);
  assert.strictEqual(stuck.status, 13);
  assert.match(stuck.stderr, /unsettled top-level await/);
  assert.strictEqual(runRuntime(['-e', 'await 0; process.exit()']).status, 0);
});
