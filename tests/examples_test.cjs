const assert = require('node:assert/strict');
const { test, runRuntime } = require('./harness.cjs');

function linesOf(example, ...args) {
  const { status, stdout, stderr } = runRuntime([`${__dirname}/../examples/${example}.js`, ...args]);
  assert.equal(status, 0, stderr);
  return stdout.trimEnd().split('\n');
}

test('event-loop prints its lines in the order of their numbers', () => {
  assert.equal(
    linesOf('event-loop')
      .map((line) => line[0])
      .join(''),
    '123456789',
  );
});

test('immediate-or-timeout has no race after I/O', () => {
  assert.deepEqual(linesOf('immediate-or-timeout').slice(2), ['after I/O: immediate', 'after I/O: timeout']);
});

test('timer-deadlines shows a timer held back', () => {
  const late = linesOf('timer-deadlines').find((line) => line.startsWith('asked for 60 ms'));
  assert.ok(Number(/ran at (\d+)/.exec(late)[1]) >= 120, late);
});

test('pool-size ends its jobs in order on one thread', () => {
  assert.equal(
    linesOf('pool-size', '1')
      .map((line) => line[4])
      .join(''),
    '1234',
  );
});

test('sync-or-async-hashing lets the timer tick only for the asynchronous form', () => {
  const [blocked, free] = linesOf('sync-or-async-hashing').map((line) => Number(/(\d+) times/.exec(line)[1]));
  assert.equal(blocked, 0);
  assert.ok(free > 0);
});
