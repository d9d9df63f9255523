const assert = require('node:assert/strict');
const { test, scratchDir, runRuntime, runScript, seededRandom } = require('../../tests/harness.cjs');

const withEnv = (variables) => ({ env: { ...process.env, ...variables } });

test('options end at the script, and the rest are its arguments', () => {
  const cwd = scratchDir({ 'é a.js': 'console.log(JSON.stringify([process.execArgv, process.argv.slice(1)]))' });
  const { stdout } = runRuntime(['--no_warnings', '--title', 'x', 'é a.js', '-e', '--', 'b'], { cwd });
  assert.deepEqual(JSON.parse(stdout), [
    ['--no_warnings', '--title', 'x'],
    [`${cwd}/é a.js`, '-e', '--', 'b'],
  ]);
});

test('code comes from -e, -p or standard input', () => {
  assert.equal(runRuntime(['-e', 'console.log(process.argv[1])', '--', '-x']).stdout, '-x\n');
  for (const form of [['-p'], ['-pe'], ['-p', '-e']]) assert.equal(runRuntime([...form, '[1 + 1]']).stdout, '[ 2 ]\n');
  assert.equal(runRuntime([], { input: 'console.log(__filename)' }).stdout, '[stdin]\n');
  assert.equal(runRuntime(['-p', '-', 'a'], { input: 'process.argv[2]' }).stdout, 'a\n');
});

test('--help and --version run nothing', () => {
  assert.match(runRuntime(['--help', 'missing.js']).stdout, /^Usage: rondo[\s\S]*-c, --check/);
  assert.equal(runRuntime(['-v']).stdout, `rondo ${process.versions.rondo}\n`);
});

test('bad usage exits with 9 and says why', () => {
  for (const [args, options, message] of [
    [['--nonsense'], '', 'bad option: --nonsense'],
    [['-e'], '', '-e requires an argument'],
    [['-c', '-e', '1'], '', 'either --check or --eval can be used, not both'],
    [['--unhandled-rejections=loud'], '', 'invalid value for --unhandled-rejections'],
    [['--env-file=missing.env'], '', 'missing.env: not found'],
    [[], '--eval=1', '--eval= is not allowed in NODE_OPTIONS'],
    [[], '--title="a', 'invalid value for NODE_OPTIONS (unterminated string)'],
  ]) {
    const { status, stderr } = runRuntime(args, withEnv({ NODE_OPTIONS: options }));
    assert.deepEqual([status, stderr], [9, `${process.execPath}: ${message}\n`]);
  }
});

test('any text survives quoting in NODE_OPTIONS', () => {
  const random = seededRandom(3);
  for (let round = 0; round < 8; round++) {
    const title = Array.from({ length: 8 }, () => 'a "\\=-'[Math.floor(random() * 6)]).join('');
    const NODE_OPTIONS = `  --title="${title.replace(/["\\]/g, '\\$&')}" --no-warnings`;
    assert.equal(runRuntime(['-p', 'process.title'], withEnv({ NODE_OPTIONS })).stdout, `${title}\n`);
  }
});

test('a later env file overrides an earlier one, and the environment both', () => {
  const cwd = scratchDir({ 1: '\ufeffA=1\r\nB=1\r\nC=1\r\n', 2: 'B=2\nC=2\nNODE_OPTIONS=--no-deprecation' });
  const args = ['--env-file=1', '--env-file-if-exists=2', '-p', 'with (process.env) A + B + C + process.noDeprecation'];
  assert.equal(runRuntime(args, { cwd, env: { C: '3' } }).stdout, '123true\n');
});

test('nothing runs from a file with a syntax error', () => {
  for (const flags of [[], ['--check']]) {
    const { status, stdout, stderr } = runScript('console.log("ran");\n\tlet 1;', { flags });
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /main\.cjs:2\n\tlet 1;\n\t {4}\^\n\nSyntaxError: Unexpected number/);
  }
  const checked = runScript('console.log("ran")', { flags: ['--check'] });
  assert.deepEqual([checked.status, checked.stdout], [0, '']);
});
