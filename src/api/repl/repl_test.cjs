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

function session(options) {
  const output = new PassThrough({ encoding: 'utf8' });
  const server = repl.start({ input: new PassThrough(), output, prompt: '', ...options });
  return (text, key) => {
    server.write(text, key);
    return output.read();
  };
}

test('strict mode, an assigned underscore, and a handler of errors', () => {
  const type = session({ replMode: repl.REPL_MODE_STRICT, handleError: (error) => (error.quiet ? 'ignore' : 'print') });
  assert.match(type('undeclared = 1\n'), /ReferenceError/);
  assert.equal(type('_ = 4\n5\n_\n'), 'Expression assignment to _ now disabled.\n4\n5\n4\n');
  assert.equal(type('throw { quiet: true }\n'), null);
});

test('what input throws later is shown, and ends nothing', async () => {
  const type = session();
  type('void setImmediate(() => { throw new Error("late") })\n');
  await new Promise(setImmediate);
  assert.match(type('1\n'), /^Uncaught Error: late/);
});

test('editor mode runs its lines on Ctrl+D', () => {
  const type = session({ terminal: true, useColors: false });
  assert.doesNotMatch(type('.editor\n6\n* 7'), /42|Error/);
  assert.match(type('', { ctrl: true, name: 'd' }), /42/);
});

test('a synchronous loop can be interrupted', () => {
  const [interrupted, ...rest] = answers('process.kill(process.pid, "SIGINT"); for (;;);', '1');
  assert.match(interrupted, /interrupted by `SIGINT`/);
  assert.equal(rest.at(-1), '1');
});
