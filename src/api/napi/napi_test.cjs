const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test, runScript, scratchDir } = require('../../../tests/harness.cjs');

const headers = process.env.V8_INCLUDE_DIR;
const dir = scratchDir({
  'legacy.cpp': 'extern "C" void node_module_register(void*); static int done = (node_module_register(nullptr), 1);',
  'text.node': 'not a library',
});

function compile(source, name) {
  execFileSync('g++', ['-std=c++23', '-shared', '-fPIC', '-isystem', headers, source, '-o', `${dir}/${name}.node`]);
  return `${dir}/${name}.node`;
}

const file = compile(`${__dirname}/fixtures/addon.cpp`, 'addon');
const addon = require(file);

test('strings cross whole characters only, and a wrong type becomes an error', () => {
  assert.equal(addon.greet('éééé'), 'hello ééé');
  assert.throws(() => addon.greet(1), { name: 'TypeError', code: 'NO_NAME', message: 'A string was expected' });
});

test('an add-on can call back, and catch what is thrown', () => {
  assert.equal(addon.callAndCatch(Math.abs, -2), 2);
  assert.ok(addon.callAndCatch(JSON.parse, '{') instanceof SyntaxError);
});

test('a class wraps native state, also for subclasses', () => {
  const counter = new (class extends addon.Counter {})();
  assert.deepEqual([counter.next(), counter.next(), addon.Counter.name], [1, 2, 'Counter']);
});

test('each object unwraps to its own state, until that is removed', () => {
  const [a, b] = [new addon.Counter(), new addon.Counter()];
  assert.deepEqual(
    [a, a, b, a].map((counter) => counter.next()),
    [1, 2, 1, 3],
  );
  addon.detachCount(a);
  assert.deepEqual([a.next(), b.next()], [undefined, 2]);
});

test('strings of any length and alphabet cross both ways', () => {
  for (const piece of ['a', 'é', 'a\0€😀', '\ud83dx']) {
    for (const count of [0, 1, 40, 300_000]) {
      assert.ok(addon.echo(piece.repeat(count)) === piece.toWellFormed().repeat(count), `${piece} ${count}`);
    }
  }
});

test('a method refuses an object that is not of its class', () => {
  assert.throws(() => addon.Counter.prototype.next.call({}), { name: 'TypeError', message: 'Illegal invocation' });
});

test('an add-on can be imported, and is loaded once', async () => {
  assert.equal((await import(file)).default, addon);
});

test('work runs on the pool', async () => {
  assert.deepEqual(await Promise.all([3, 4].map(addon.squareOnPool)), [9, 16]);
});

test("a thread's calls arrive in order, in the context that made the function", async () => {
  const storage = new AsyncLocalStorage();
  const seen = [];
  await new Promise((resolve) => {
    storage.run(1000, addon.countOnThread, (count) => seen.push(count + storage.getStore()) === 100 && resolve());
  });
  assert.deepEqual(
    seen,
    Array.from({ length: 100 }, (_, count) => count + 1000),
  );
});

test('finalizers run after collection, and cleanup hooks at the end', () => {
  const program = async () => {
    const loaded = require(process.env.ADDON);
    (() => console.log(new loaded.Counter().next(), String(loaded.lendBytes())))();
    while (loaded.finalized < 2) await new Promise((resolve) => setTimeout(resolve, 1, globalThis.gc()));
    loaded.sayGoodbye();
  };
  const { stdout } = runScript(program, {
    flags: ['--expose-gc'],
    env: { ...process.env, ADDON: file },
    timeout: 60_000,
  });
  assert.equal(stdout, '1 abc\ngoodbye\n');
});

test('each exception of a batch of finalizers is reported, and a cancelled one does not run', () => {
  const program = async () => {
    const loaded = require(process.env.ADDON);
    let errors = 0;
    process.on('uncaughtException', () => errors++).on('exit', () => console.log(errors, loaded.finalized));
    (() => Array.from({ length: 100 }, (_, i) => loaded.wrapThrowing({}, i % 2 === 0)))();
    while (loaded.finalized < 50) await new Promise((resolve) => setTimeout(resolve, 1, globalThis.gc()));
  };
  const { stdout } = runScript(program, { flags: ['--expose-gc'], env: { ...process.env, ADDON: file } });
  assert.equal(stdout, '50 50\n');
});

test("an add-on for Node's C++ API is refused before it runs, as is a file that is no library", () => {
  assert.throws(() => require(compile(`${dir}/legacy.cpp`, 'legacy')), {
    code: 'ERR_DLOPEN_FAILED',
    message: /C\+\+ API/,
  });
  assert.throws(() => require(`${dir}/text.node`), { code: 'ERR_DLOPEN_FAILED' });
});

test("an add-on's libuv timer and work keep the process alive, and the timer counts from when it was started", () => {
  const { stdout } = runScript(`setTimeout(() => require(${JSON.stringify(file)}).timeOnLibuv(), 100);`);
  assert.ok(Number(stdout) >= 48, stdout);
});

test('the executable exports every function of version 10', () => {
  const declared = execFileSync('g++', ['-E', '-DNAPI_VERSION=10', '-x', 'c++', `${headers}/node_api.h`], {
    encoding: 'utf8',
  });
  const names = [...declared.matchAll(/visibility\("default"\)[^;]*?\b((?:napi|node_api)_\w+)\(/g)].map(
    ([, name]) => name,
  );
  const exported = execFileSync('nm', ['-D', '--defined-only', fs.realpathSync(process.execPath)], {
    encoding: 'utf8',
  });
  assert.ok(names.length > 140);
  assert.deepEqual(
    names.filter((name) => !exported.includes(` T ${name}\n`)),
    [],
  );
});

test('the experimental functions make objects and shared memory, and post a finalizer', async () => {
  const made = require(compile(`${__dirname}/fixtures/experimental.cpp`, 'experimental'));
  assert.deepEqual([...new Uint8Array(made.external), made.isShared, made.view.byteOffset], [1, 2, 3, 4, true, 4]);
  assert.ok(made.view.buffer instanceof SharedArrayBuffer && !(made instanceof Object));
  assert.equal(globalThis.posted, undefined);
  while (globalThis.posted === undefined) await new Promise(setImmediate);
});

test("an add-on's own SQLite is not replaced by the one that node:sqlite has loaded", () => {
  const source = `#include <node_api.h>
    extern "C" int sqlite3_libversion_number() { return 7; }
    NAPI_MODULE_INIT() { napi_create_int32(env, sqlite3_libversion_number(), &exports); return exports; }`;
  new (require('node:sqlite').DatabaseSync)(':memory:').close();
  assert.equal(require(compile(`${scratchDir({ 'own.cpp': source })}/own.cpp`, 'own')), 7);
});
