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
