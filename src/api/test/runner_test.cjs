const assert = require('node:assert/strict');
const { test, runRuntime, scratchDir } = require('../../../tests/harness.cjs');

const cwd = scratchDir({
  'a.test.js': `const { describe, it } = require('node:test');
    describe('sums', () => { it('adds', () => console.log('ok 9 - printed')); it.skip('later'); });`,
  'test/b.ts': `import test from 'node:test'; import assert from 'node:assert';
    test('compares', (): void => assert.strictEqual(1, 2));`,
  'c_test.cjs': 'process.exit(3)',
  'helper.js': 'throw 1',
  'node_modules/d.test.js': 'throw 1',
});
const run = (...args) => runRuntime(['--test', ...args], { cwd });
const results = (stdout) => stdout.match(/^ *(not )?ok .*|^1\.\.\d+|^# (tests|pass|fail|skipped) .*/gm);

test('it finds the files, and joins their reports in order', () => {
  const { stdout, status } = run('--test-reporter', 'tap', '--test-concurrency=3');
  assert.deepEqual(results(stdout), [
    '    ok 1 - adds',
    '    ok 2 - later # SKIP',
    'ok 1 - sums',
    'not ok 2 - c_test.cjs',
    'not ok 3 - compares',
    '1..3',
    '# tests 4',
    '# pass 1',
    '# fail 2',
    '# skipped 1',
  ]);
  assert.match(stdout, /expected: 2\n {2}actual: 1\n/);
  assert.equal(status, 1);
});

test('the spec report ends with the errors', () => {
  assert.match(run('test/*.ts').stdout, /failing tests:\n\ntest at test\/b\.ts:2:5\n✖ compares .*\n {2}AssertionError/);
});

test('patterns, shards and names select what runs', () => {
  assert.equal(run('--test-shard=1/3').status, 0);
  assert.match(run('--test-name-pattern=adds', 'a.test.js').stdout, /tests 1\n/);
  assert.deepEqual([run('missing.js').status, run('missing.js').stderr], [1, "Could not find 'missing.js'\n"]);
});

test('tags select tests, also those that inherit them', () => {
  const program = `const { describe, it } = require('node:test');
    describe('s', { tags: ['DB'] }, () => { it('both', { tags: ['slow'] }); it('one'); }); it('other', { tags: ['slow'] });`;
  const flags = ['--experimental-test-tag-filter=db', '--experimental-test-tag-filter=SLOW', '--test-reporter=tap'];
  const { stdout } = run(...flags, `${scratchDir({ 't.js': program })}/t.js`);
  assert.deepEqual(results(stdout).slice(0, 3), ['    ok 1 - both', 'ok 1 - s', '1..1']);
});

test("no file runs before its turn, and the runner's pipe is not for the processes that it starts", () => {
  const program = `const fs = require('node:fs');
    fs.mkdirSync('lock');
    const { stdout } = require('node:child_process').spawnSync(process.execPath, ['inner.js']);
    require('node:test')('ran', (t) => t.assert.deepEqual([t.workerId, /✔ inner/.test(stdout)], [1, true]));
    process.on('exit', () => fs.rmdirSync('lock'));`;
  const dir = scratchDir({ 'a.test.js': program, 'b.test.js': program, 'inner.js': `require('node:test')('inner')` });
  const { stdout } = runRuntime(['--test', '--test-concurrency=1'], { cwd: dir });
  assert.match(stdout, /tests 2\n.*\n.*pass 2\n/);
});

test('a process that is killed fails its file, and the tests that it left open', () => {
  const program = `require('node:test')('outer', async (t) => {
    await t.test('first');
    await new Promise(() => setImmediate(() => process.kill(process.pid, 'SIGKILL')));
  });`;
  const dir = scratchDir({ 'k.test.js': program });
  const { stdout, status } = runRuntime(['--test', '--test-reporter=tap'], { cwd: dir });
  assert.deepEqual(results(stdout).slice(0, 4), [
    '    ok 1 - first',
    'not ok 1 - outer',
    'not ok 2 - k.test.js',
    '1..2',
  ]);
  assert.deepEqual([status, /signal: 'SIGKILL'/.test(stdout)], [1, true]);
});

test('a seed gives one order of tests, and every test still runs once', () => {
  const dir = scratchDir({
    'r.test.js': `const { describe, it } = require('node:test');
      for (const suite of 'abc') describe(suite, () => { for (const n of '123') it(suite + n); });`,
  });
  const order = (flag) => {
    const { stdout } = runRuntime(['--test', '--test-reporter=tap', flag], { cwd: dir });
    return { names: stdout.match(/(?<=ok \d - )\w+/g), seed: /order seed: (\d+)/.exec(stdout)[1] };
  };
  const first = order('--test-randomize');
  assert.deepEqual(order(`--test-random-seed=${first.seed}`), first);
  assert.equal(first.names.toSorted().join(' '), 'a a1 a2 a3 b b1 b2 b3 c c1 c2 c3');
  assert.notDeepEqual(order('--test-random-seed=1').names, order('--test-random-seed=2').names);
});

test('a rerun runs only what has not passed, and reports all', () => {
  const dir = scratchDir({
    'r.test.js': `const { describe, it } = require('node:test');
      const flaky = (n) => it('t' + n, (t) => { console.log('ran' + n); if (t.attempt < n) throw 1; });
      describe('sound', () => flaky(0));
      describe('mixed', () => { flaky(-1); flaky(1); flaky(2); });`,
  });
  const attempts = [0, 1, 2].map(() => {
    const { stdout, status } = runRuntime(['--test', '--test-rerun-failures=state.json'], { cwd: dir });
    return `${stdout.match(/ran-?\d|(tests|suites) \d/g)} ${status}`;
  });
  assert.deepEqual(attempts, [
    'ran0,ran-1,ran1,ran2,tests 4,suites 2 1',
    'ran1,ran2,tests 4,suites 2 1',
    'ran2,tests 4,suites 2 0',
  ]);
});

test("a rerun does not take one suite's pass for another's", () => {
  const cwd = scratchDir({
    'r.test.js': `const { describe, it } = require('node:test');
      for (const kind of ['bad', 'good']) {
        describe(kind, async () => { await null; it('works', () => { if (kind === 'bad') throw 1; }); });
      }`,
  });
  const attempt = () => runRuntime(['--test', '--test-rerun-failures=state.json'], { cwd }).status;
  assert.deepEqual([attempt(), attempt()], [1, 1]);
});

test('--test-forbid-only refuses a marked test', () => {
  const dir = scratchDir({ 'o.test.js': 'require("node:test").only("one")' });
  const { stdout, status } = runRuntime(['--test', '--test-forbid-only'], { cwd: dir });
  assert.match(stdout, /only option is not allowed/);
  assert.equal(status, 1);
});
