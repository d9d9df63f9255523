const assert = require('node:assert');
const { runScript, test } = require('../../../tests/harness.cjs');

/** The exit code, the TAP result lines, and what the program logged after "> ". */
function run(program) {
  const { status, stdout } = runScript(program, { flags: ['--test-reporter=tap'] });
  return { status, results: stdout.match(/^ *(not )?ok .*/gm), logged: stdout.match(/(?<=^> ).*/gm)?.join(' ') };
}

test('hooks wrap tests from the outside in', () => {
  const { status, logged } = run(() => {
    const { describe, it, before, after, beforeEach, afterEach } = require('node:test');
    const log = (word) => () => console.log(`> ${word}`);
    beforeEach(log('outer'));
    after(log('end'));
    describe('suite', () => {
      before(log('before'));
      beforeEach(log('inner'));
      afterEach(log('each'));
      after(log('after'));
      it('one', log('one'));
      it.skip('two', log('two'));
    });
  });
  assert.deepStrictEqual([status, logged], [0, 'before outer inner one each after end']);
});

test('every way to fail is reported, and fails the process', () => {
  const { status, results } = run(() => {
    const { test: it } = require('node:test');
    it('throws', () => Promise.reject(new Error('no')));
    it('callback', (_t, done) => done(new Error('no')));
    it('plan', (t) => t.plan(1));
    it('timeout', { timeout: 1 }, (t) => new Promise((resolve) => t.signal.addEventListener('abort', resolve)));
    it('stray', (_t, _done) => void setImmediate(() => null.missing));
    it('rejection', (_t, _done) => void Promise.reject(new Error('no')));
    it('parent', (t) => t.test('child', () => t.assert.ok(false)));
    it('fine', () => {});
  });
  const failed = ['throws', 'callback', 'plan', 'timeout', 'stray', 'rejection'].map(
    (name, i) => `not ok ${i + 1} - ${name}`,
  );
  assert.deepStrictEqual(results, [...failed, '    not ok 1 - child', 'not ok 7 - parent', 'ok 8 - fine']);
  assert.strictEqual(status, 1);
});

test('a failing todo passes the run, and only hides the rest', () => {
  assert.strictEqual(run('require("node:test").todo("later", () => { throw 1; })').status, 0);
  assert.deepStrictEqual(run('const t = require("node:test"); t("a", () => {}); t.only("b", () => {})').results, [
    'ok 1 - b',
  ]);
});

test('a file that throws while declaring its tests fails', () => {
  assert.notStrictEqual(run('require("node:test")("a", () => {}); throw new Error("typo")').status, 0);
});

test('concurrent tests overlap but report in order', () => {
  const { results } = run(() => {
    const { describe, it } = require('node:test');
    const { promise, resolve } = Promise.withResolvers();
    describe('pair', { concurrency: 2 }, () => {
      it('waits', () => promise);
      it('releases', () => resolve());
    });
  });
  assert.deepStrictEqual(results, ['    ok 1 - waits', '    ok 2 - releases', 'ok 1 - pair']);
});
