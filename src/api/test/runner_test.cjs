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
