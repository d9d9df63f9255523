const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const tty = require('node:tty');
const { test, scratchDir } = require('../../../tests/harness.cjs');

/** Runs a shell command on a new terminal, in which `run` runs the program. */
function onTerminal(command, program, input = '') {
  const cwd = scratchDir({ 'main.cjs': `(${program})()` });
  const env = { ...process.env, RUNTIME: process.execPath, SHELL: '/bin/sh' };
  const args = ['-qec', `run() { "$RUNTIME" main.cjs; }; ${command}`, '/dev/null'];
  return execFileSync('script', args, { cwd, env, input, encoding: 'utf8' }).replaceAll('\r', '');
}

test('a terminal knows its size and reads lines', () => {
  const program = () => {
    const { stdin, stdout } = process;
    stdin.once('data', (line) => console.log(stdin.pause().isTTY, stdout.getWindowSize().join('x'), `${line}`.trim()));
  };
  assert.match(onTerminal('stty cols 91 rows 17; NO_COLOR=1 run', program, 'typed\n'), /true 91x17 typed\n/);
});

test('raw mode is undone however the program ends', () => {
  for (const ending of ['', 'process.exit()', 'throw 1', 'process.kill(process.pid); setTimeout(() => {}, 5000)']) {
    const program = `() => { process.stdin.setRawMode(true); require('child_process').execSync('stty -a > raw', { stdio: 'inherit' }); ${ending} }`;
    const modes = onTerminal('run 2> /dev/null; cat raw; stty -a', program).match(/-?icanon/g);
    assert.deepStrictEqual(modes, ['-icanon', 'icanon'], ending);
  }
});

test('colour depth follows the environment', () => {
  const { getColorDepth, hasColors } = tty.WriteStream.prototype;
  const cases = [
    [{}, 1],
    [{ TERM: 'xterm' }, 4],
    [{ TERM: 'xterm-256color' }, 8],
    [{ COLORTERM: 'truecolor' }, 24],
    [{ COLORTERM: 'truecolor', NO_COLOR: '1' }, 1],
    [{ FORCE_COLOR: '2', TERM: 'dumb' }, 8],
    [{ CI: '1', GITHUB_ACTIONS: '1' }, 24],
  ];
  for (const [env, depth] of cases) assert.strictEqual(getColorDepth(env), depth, JSON.stringify(env));
  assert.deepStrictEqual([hasColors({ TERM: 'xterm' }), hasColors(256, { TERM: 'xterm' })], [true, false]);
});
