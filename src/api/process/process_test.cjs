const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test, runScript, scratchDir } = require('../../../tests/harness.cjs');

test('process.env holds strings, and a child sees them', () => {
  Object.assign(process.env, { RONDO_TEST: 1, 7: 'é' });
  assert.equal(runScript('console.log(process.env.RONDO_TEST + process.env[7])').stdout, '1é\n');
  assert.ok(Object.keys(process.env).includes('RONDO_TEST'));
  delete process.env.RONDO_TEST;
  assert.ok(!('RONDO_TEST' in process.env));
  assert.throws(() => Object.defineProperty(process.env, 'X', { value: '1' }), {
    code: 'ERR_INVALID_OBJECT_DEFINE_PROPERTY',
  });
});

test('setting TZ moves Date', () => {
  process.env.TZ = 'Asia/Tokyo';
  assert.equal(new Date(0).getHours(), 9);
});

test('chdir changes cwd, or fails with both paths', () => {
  const dir = scratchDir();
  process.chdir(dir);
  assert.equal(process.cwd(), dir);
  assert.throws(() => process.chdir('missing'), { code: 'ENOENT', syscall: 'chdir', path: dir, dest: 'missing' });
});

test('a signal becomes an event, and ends the process again once nothing listens', async () => {
  using _alive = setInterval(() => {}, 1000);
  const arrived = once(process, 'SIGUSR2');
  process.kill(process.pid, 'SIGUSR2');
  assert.deepEqual(await arrived, ['SIGUSR2', 12]);
  const { signal } = runScript(
    'process.on("SIGTERM", Date).off("SIGTERM", Date).kill(process.pid); setTimeout(Date, 9000)',
  );
  assert.equal(signal, 'SIGTERM');
});

test('a warning is printed once its tick comes, unless it is disabled', () => {
  const program = 'process.emitWarning("old", { type: "DeprecationWarning", code: "D1", detail: "more" })';
  assert.match(runScript(program).stderr, /^\(node:\d+\) \[D1\] DeprecationWarning: old\nmore\n/);
  for (const flag of ['--no-warnings', '--no-deprecation', '--disable-warning=D1']) {
    assert.equal(runScript(program, { flags: [flag] }).stderr, '');
  }
  assert.equal(runScript(program, { flags: ['--throw-deprecation'] }).status, 1);
});

test('memoryUsage counts array buffers', () => {
  const kept = new ArrayBuffer(2 ** 24);
  assert.ok(process.memoryUsage().arrayBuffers >= kept.byteLength);
});

test("nothing of the build's run is in the snapshot", () => {
  const [first, second] = [1, 2].map(() => runScript('console.log(Math.random(), process.pid)').stdout.split(' '));
  assert.notEqual(first[0], second[0]);
  assert.notEqual(first[1], second[1]);
  assert.equal(runScript('console.log(process.env)', { env: {} }).stdout, '{}\n');
});

test('process.env shows what the system kept of an odd name or value', () => {
  Object.assign(process.env, { 'RONDO_A\0x': 'a\0b', 'RONDO=B': 'c', '': 'd' });
  const kept = Object.entries(process.env).filter(([name]) => /^(RONDO.[AB]|$)/.test(name));
  assert.deepEqual(kept, [['RONDO_A', 'a']]);
});

test('hot code sees a variable come, change and go', () => {
  const read = () => process.env.RONDO_HOT;
  for (const value of [undefined, 'a', 'b', undefined]) {
    if (value === undefined) delete process.env.RONDO_HOT;
    else process.env.RONDO_HOT = value;
    for (let i = 0; i < 5e4; i++) if (read() !== value) assert.fail(`${read()} after ${i} reads`);
  }
});

test('a worker that shares the environment changes it for an object already in use', async () => {
  const { Worker, SHARE_ENV } = require('node:worker_threads');
  const { env } = process;
  Object.assign(env, { RONDO_CHANGED: 'old', RONDO_GONE: 'old' });
  const program = "const { env } = process; env.RONDO_CHANGED += '!'; env.RONDO_NEW = 1; delete env.RONDO_GONE";
  await once(new Worker(program, { eval: true, env: SHARE_ENV }), 'exit');
  for (const view of [env, { ...env }, structuredClone(env), Object.fromEntries(Object.entries(env))]) {
    assert.deepEqual([view.RONDO_CHANGED, view.RONDO_NEW, 'RONDO_GONE' in view], ['old!', '1', false]);
  }
  assert.ok(Object.hasOwn(env, 'RONDO_NEW'));
  assert.equal(Object.getOwnPropertyDescriptor(env, 'RONDO_NEW').value, '1');
});

test('reading the umask does not change the mode of files that the pool is making', async () => {
  const fs = require('node:fs');
  const dir = scratchDir();
  process.umask(0o027);
  const paths = Array.from({ length: 200 }, (_, i) => `${dir}/${i}`);
  const written = Promise.all(paths.map((path) => fs.promises.writeFile(path, '')));
  while (!fs.existsSync(paths.at(-1))) assert.equal(process.umask(), 0o027);
  await written;
  assert.deepEqual(new Set(paths.map((path) => fs.statSync(path).mode & 0o777)), new Set([0o640]));
});

test("after an add-on is tried, the variables stay, and a copy on env's prototype can still lose one", () => {
  const program = () => {
    const before = JSON.stringify(process.env);
    try {
      process.dlopen({ exports: {} }, '/missing.node');
    } catch {}
    const copy = Object.assign(Object.create(Object.getPrototypeOf(process.env)), process.env);
    delete copy.PATH;
    console.log(JSON.stringify(process.env) === before, copy.PATH);
  };
  assert.equal(runScript(program).stdout, 'true undefined\n');
});

test('a loader can look for functions in the fs binding, and an unknown binding is refused', () => {
  assert.equal(process.binding('fs').fstat, undefined);
  assert.throws(() => process.binding('missing'), /No such module: missing/);
});

test('a member made on first read becomes plain data, and process stays out of dictionary mode', () => {
  const program = `const first = process.versions;
    const { value, writable } = Object.getOwnPropertyDescriptor(process, 'versions');
    const isFast = %HasFastProperties(process);
    Object.defineProperty(process, 'pid', { writable: false });
    console.log(value === first, writable, isFast, process.pid > 0);`;
  assert.strictEqual(runScript(program, { flags: ['--allow-natives-syntax'] }).stdout, 'true true true true\n');
});

test("bindings give the builtins' names, and a place to edit a synchronous child's environment", () => {
  assert.ok(Object.keys(process.binding('natives')).includes('fs'));
  assert.throws(() => new (process.binding('tty_wrap').TTY)(-1), { code: 'ERR_INVALID_FD' });
  const binding = process.binding('spawn_sync');
  const { spawn } = binding;
  binding.spawn = (options) => spawn({ ...options, envPairs: ['RONDO_WRAPPED=1'] });
  assert.equal(runScript('console.log(process.env.RONDO_WRAPPED)').stdout, '1\n');
  binding.spawn = spawn;
});

test('reading process.versions loads no library', () => {
  const program = `const libraries = () => new Set(require('fs').readFileSync('/proc/self/maps', 'utf8').match(/\\/.*/g)).size;
    const before = libraries();
    console.log(/^\\d+\\.\\d+\\.\\d+$/.test(process.versions.openssl), libraries() - before)`;
  assert.equal(runScript(program).stdout, 'true 0\n');
});

test('NODE_PENDING_DEPRECATION stands for its option', () => {
  assert.match(runScript('module.parent', { env: { NODE_PENDING_DEPRECATION: '1' } }).stderr, /DEP0144/);
});
