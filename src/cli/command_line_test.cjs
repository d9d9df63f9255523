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
    [['--inspect=9229'], '', "rondo lacks this option of Node's: --inspect=9229"],
    [['--max-old-space-size-percentage=50%'], '', 'invalid value for --max-old-space-size-percentage'],
    [['--max-old-space-size-percentage=0'], '', 'invalid value for --max-old-space-size-percentage'],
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

test("Node's flags for what is now the default are accepted, either way round", () => {
  const NODE_OPTIONS = '--experimental-fetch --no-node-snapshot --use-largepages=off --experimental-strip-types';
  assert.equal(runRuntime(['-p', 'typeof fetch'], withEnv({ NODE_OPTIONS })).stdout, 'function\n');
});

test('globals can be left out', () => {
  const flags = ['--no-experimental-websocket', '--no-experimental-global-navigator'];
  assert.equal(runRuntime([...flags, '-p', 'typeof WebSocket + typeof navigator']).stdout, 'undefinedundefined\n');
});

test('a share of the memory overrides --max-old-space-size', () => {
  const limit = (...flags) => Number(runRuntime([...flags, '-p', 'v8.getHeapStatistics().heap_size_limit']).stdout);
  const memory = Math.min(process.constrainedMemory() || Infinity, require('node:os').totalmem());
  const tenth = `--max-old-space-size=${Math.floor(memory / 10 / 2 ** 20)}`;
  assert.equal(limit('--max-old-space-size-percentage=10', '--max-old-space-size=77'), limit(tenth));
});

test('--trace-uncaught and --trace-exit show where', () => {
  const thrown = runScript('function fail() { throw 5; }\nfail();', { flags: ['--trace-uncaught'] });
  assert.match(thrown.stderr, /Thrown at:\n {4}at fail \(.*main\.cjs:1:19\)\n {4}at .*main\.cjs:2:1\n/);
  const left = runScript('function leave() { process.exit(3); }\nleave();', { flags: ['--trace-exit'] });
  assert.equal(left.status, 3);
  assert.match(left.stderr, /WARNING: Exited the environment with code 3\n(.*\n)? {4}at leave /);
});

test('SIGUSR1 does not end the process', () => {
  assert.equal(runRuntime(['-p', 'process.kill(process.pid, "SIGUSR1")']).stdout, 'true\n');
});

test('WebAssembly that reads past its memory gets an error, with or without the trap handler', () => {
  const program = () => {
    // One page of memory, and a function that loads from the address given.
    const module = '0061736d0100000001060160017f017f030201000503010001070501016600000a0901070020002802000b';
    const { f: load } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(module, 'hex'))).exports;
    require('node:assert').throws(() => load(65533), WebAssembly.RuntimeError);
    console.log(load(65532));
  };
  for (const flags of [[], ['--disable-wasm-trap-handler']]) assert.equal(runScript(program, { flags }).stdout, '0\n');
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

test('--v8-options prints the flags and runs nothing', () => {
  const { stdout, status } = runRuntime(['--v8-options'], { input: 'process.exit(3)' });
  assert.deepEqual([stdout.includes('--max-old-space-size'), status], [true, 0]);
});
