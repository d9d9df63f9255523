const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test, scratchDir, runScript } = require('../../../tests/harness.cjs');

/** Runs a shell command in which "$@" runs the program. */
function inShell(command, program) {
  const cwd = scratchDir({ 'main.cjs': `(${program})()` });
  const args = ['-c', command, 'sh', process.execPath, 'main.cjs'];
  return execFileSync('sh', args, { cwd, encoding: 'utf8', maxBuffer: 1e8, stdio: ['ignore', 'pipe', 'ignore'] });
}

const lines = Array.from({ length: 20 }, (_, i) => `${String(i).repeat(50_000)}\n`).join('');

// Node drops what a full pipe has not taken when the program exits.
const endings = {
  'process.exit() after console.log': () => {
    for (let i = 0; i < 20; i++) console.log(String(i).repeat(50_000));
    process.exit();
  },
  'an exception after stdout.write': () => {
    for (let i = 0; i < 20; i++) process.stdout.write(`${String(i).repeat(50_000)}\n`);
    throw new Error('the end');
  },
  "writing in an 'exit' listener": () => {
    process.on('exit', () => {
      for (let i = 0; i < 20; i++) process.stdout.write(Buffer.from(`${String(i).repeat(50_000)}\n`));
    });
  },
};

for (const [name, program] of Object.entries(endings)) {
  test(`nothing is lost to ${name}`, () => {
    assert.ok(inShell('"$@" | (sleep 0.1; cat)', program) === lines, 'through a pipe');
    assert.ok(inShell('mkfifo f; "$@" > f & (sleep 0.1; cat) < f', program) === lines, 'through a named pipe');
    assert.ok(inShell('"$@" > f; cat f', program) === lines, 'into a file');
    assert.ok(runScript(program, { maxBuffer: 1e8 }).stdout === lines, 'through a socket');
  });
}

test('a reader that has gone does not end a program that only logs', () => {
  const program = () =>
    setTimeout(() => console.log('a'.repeat(200_000)) ?? setTimeout(() => console.error('alive'), 5), 5);
  assert.strictEqual(inShell('{ "$@" 2>&3 | true; } 3>&1', program), 'alive\n');
});

test('a shared pipe is left blocking', () => {
  const program = () => process.stdout.write(fs.readFileSync('/proc/self/fdinfo/1', 'utf8'));
  const [, flags] = inShell('"$@" | cat', `() => { const fs = require('fs'); (${program})() }`).match(/flags:\s*(\d+)/);
  assert.strictEqual(Number.parseInt(flags, 8) & fs.constants.O_NONBLOCK, 0);
});

test('stdin reads a pipe, a file and nothing', () => {
  const program = () => process.stdin.pipe(process.stdout);
  assert.strictEqual(inShell('echo a | "$@"; echo b > f; "$@" < f; "$@" < /dev/null', program), 'a\nb\n');
});
