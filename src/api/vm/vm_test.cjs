const assert = require('node:assert');
const vm = require('node:vm');
const { test, runScript } = require('../../../tests/harness.cjs');

test('a context and its sandbox see each other', () => {
  const sandbox = vm.createContext({ given: 1, 0: 'index' });
  const code = 'var v = given; function f() {} let hidden; this[1] = this[0]; delete given; typeof process';
  assert.strictEqual(vm.runInContext(code, sandbox), 'undefined');
  assert.deepStrictEqual({ ...sandbox, f: typeof sandbox.f }, { 0: 'index', 1: 'index', v: 1, f: 'function' });
  sandbox.v = 2;
  assert.strictEqual(vm.runInContext('v', sandbox), 2);
  assert.notStrictEqual(vm.runInContext('Array', sandbox), Array);
});

test('what is deleted from the sandbox is gone from the context, and a proxy sees each write once', () => {
  const sandbox = vm.createContext({ given: 1 });
  vm.runInContext('given = 2; made = 3; this[0] = 4', sandbox);
  for (const key of Object.keys(sandbox)) delete sandbox[key];
  assert.strictEqual(vm.runInContext('[typeof given, typeof made, this[0]].join()', sandbox), 'undefined,undefined,');
  const writes = [];
  vm.runInNewContext('a = 1', new Proxy({}, { set: (_, key) => writes.push(key) }));
  assert.deepStrictEqual(writes, ['a']);
});

test('strict code cannot make a global by assigning to it', () => {
  const sandbox = vm.createContext({ known: 0 });
  assert.throws(() => vm.runInContext('"use strict"; typo = 1', sandbox), { name: 'ReferenceError' });
  vm.runInContext('"use strict"; known = 1; globalThis.added = 2', sandbox);
  assert.deepStrictEqual(sandbox, { known: 1, added: 2 });
});

test('a timeout stops loops and promise jobs, and the outer of two wins', () => {
  const timedOut = { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT', message: 'Script execution timed out after 5ms' };
  assert.throws(() => vm.runInThisContext('for (;;);', { timeout: 5 }), timedOut);
  const options = { timeout: 5, microtaskMode: 'afterEvaluate' };
  assert.throws(() => vm.runInNewContext('Promise.resolve().then(() => { for (;;); })', {}, options), timedOut);
  const inner = () => vm.runInThisContext('for (;;);', { timeout: 100_000 });
  assert.throws(() => vm.runInNewContext('try { inner() } catch {}', { inner }, { timeout: 5 }), timedOut);
  assert.strictEqual(vm.runInThisContext('1 + 1', { timeout: 100_000 }), 2);
});

test('a deadline that was met does not stop later code, nor does a distant one hide a near one', () => {
  vm.runInThisContext('1', { timeout: 2 ** 32 - 1 });
  assert.throws(() => vm.runInThisContext('for (;;);', { timeout: 1 }), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
  const spin = 'for (const end = Date.now() + 20; Date.now() < end; ); 7';
  assert.strictEqual(vm.runInThisContext(spin, { timeout: 100_000 }), 7);
});

test('SIGINT stops a script that asks for it', () => {
  const { stdout } = runScript(() => {
    try {
      require('node:vm').runInThisContext('process.kill(process.pid, "SIGINT"); for (;;);', { breakOnSigint: true });
    } catch (error) {
      console.log(error.code);
    }
  });
  assert.strictEqual(stdout, 'ERR_SCRIPT_EXECUTION_INTERRUPTED\n');
});

test('an error opens its stack with the line that threw', () => {
  const run = () => vm.runInThisContext('1;\nthrow new Error("x")', { filename: 'f.js', lineOffset: 10 });
  assert.throws(run, ({ stack }) => stack.startsWith('f.js:12\nthrow new Error("x")\n^\n\nError: x'));
});

test('cached data is used if intact, and rejected if not', () => {
  const cachedData = new vm.Script('6 * 7', 'a.js').createCachedData();
  assert.strictEqual(new vm.Script('6 * 7', { filename: 'b.js', cachedData }).cachedDataRejected, false);
  const damaged = new vm.Script('6 * 7', { filename: 'c.js', cachedData: cachedData.subarray(0, 40) });
  assert.deepStrictEqual([damaged.cachedDataRejected, damaged.runInThisContext()], [true, 42]);
});

test('compileFunction takes parameters, scopes and a context', () => {
  const options = { contextExtensions: [{ b: 2 }], parsingContext: vm.createContext({ c: 3 }) };
  assert.deepStrictEqual([...vm.compileFunction('return [a, b, c]', ['a'], options)(1)], [1, 2, 3]);
});

test('modules link in a context, and import through callbacks', () => {
  const program = async () => {
    const vm = require('node:vm');
    const context = vm.createContext({ log: console.log });
    const dependency = new vm.SyntheticModule(['n'], () => dependency.setExport('n', 1), { context });
    const main = new vm.SourceTextModule('import { n } from "d"; log(n, (await import("d")).n, import.meta.m)', {
      context,
      initializeImportMeta: (meta) => Object.assign(meta, { m: 2 }),
      importModuleDynamically: () => dependency,
    });
    await main.link(() => dependency);
    await main.evaluate();
    const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    console.log(main.status, (await vm.runInThisContext('import("node:path")', { importModuleDynamically })).sep);
  };
  assert.strictEqual(runScript(program, { flags: ['--experimental-vm-modules'] }).stdout, '1 1 2\nevaluated /\n');
});

test('--frozen-intrinsics freezes after the preloads, and heirs can still override', () => {
  const { runScript } = require('../../../tests/harness.cjs');
  const program = () => {
    const refused = [Array.prototype, JSON, Object.getPrototypeOf([].values())].map((one) => !Reflect.set(one, 'x', 1));
    function Old() {}
    Old.prototype = Object.assign(Object.create(TypeError.prototype), { constructor: Old, name: 'Old' });
    console.log(refused, String(new Old()), Object.assign([], { map: 1 }).map, [].polyfill, new Map());
    process.setSourceMapsEnabled(true);
    console.log({ a: new RangeError('far').constructor, b: [1] });
    require('node:assert').throws(() => (Object.prototype.toString = 1), TypeError);
  };
  const flags = ['--frozen-intrinsics', '--import=data:text/javascript,Array.prototype.polyfill=2'];
  assert.equal(
    runScript(program, { flags }).stdout,
    '[ true, true, true ] Old 1 2 Map(0) {}\n{ a: [Function: RangeError], b: [ 1 ] }\n',
  );
});
