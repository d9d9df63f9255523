const assert = require('node:assert/strict');
const fs = require('node:fs');
const repl = require('node:repl');
const { PassThrough } = require('node:stream');
const { test, runRuntime, scratchDir } = require('../../../tests/harness.cjs');

function answers(...lines) {
  const { stdout, status } = runRuntime(['-i'], { input: `${lines.join('\n')}\n` });
  assert.equal(status, 0);
  return stdout
    .split('\n')
    .slice(2, -1)
    .map((line) => line.replace(/^([>|] )+/, ''));
}

test('it prints values, and gathers unfinished input', () => {
  assert.deepEqual(answers('{ a: 1 }', 'function f(', 'x) {', 'return x + _ }', '2', 'f(1)', 'path.sep'), [
    '{ a: 1 }',
    'undefined',
    '2',
    '3',
    "'/'",
  ]);
});

test('await works at the top level, and what it declares stays', () => {
  const input = [
    'const { a, b: [c] } = await { a: 1, b: [2] }; let d = 3',
    'await new Promise(setImmediate); a + c + d',
    'typeof b',
  ];
  assert.deepEqual(answers(...input), ['undefined', '6', "'undefined'"]);
});

test('errors are shown, and it goes on', () => {
  assert.deepEqual(answers('missing', 'await Promise.reject(new RangeError("late"))', '.nonsense', '1'), [
    'Uncaught ReferenceError: missing is not defined',
    'Uncaught RangeError: late',
    'Invalid REPL keyword',
    '1',
  ]);
});

test('a terminal has completion and a history file', () => {
  const history = `${scratchDir({ history: 'older' })}/history`;
  const input = new PassThrough();
  const server = repl.start({ input, output: new PassThrough(), terminal: true });
  server.setupHistory(history);
  server.write('let bicycle = { wheels: { count: 2 }, get trap() { throw 1; } }\n');
  const matches = (line) => {
    let found;
    server.completer(line, (_, [names]) => (found = names));
    return found;
  };
  assert.deepEqual(matches('1 + bicy'), ['bicycle']);
  assert.deepEqual(matches('bicycle.wheels.cou'), ['bicycle.wheels.count']);
  assert.deepEqual(matches('bicycle.trap.'), []);
  assert.deepEqual(matches('require("node:zl'), ['node:zlib']);
  assert.match(fs.readFileSync(history, 'utf8'), /^let bicycle.*\nolder$/);
  server.close();
});
