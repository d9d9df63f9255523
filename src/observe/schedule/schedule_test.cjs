const assert = require('node:assert/strict');
const { test, runRuntime, runScript } = require('../../../tests/harness.cjs');

const outputs = (program, seeds, options) =>
  seeds.map((seed) => runScript(program, { flags: [`--schedule=${seed}`], ...options }).stdout);
const someSeeds = [1, 2, 3, 4, 5, 6];

test('a seed fixes Math.random, and never cryptographic randomness', () => {
  const [first, again, other] = outputs('console.log(Math.random(), crypto.randomUUID())', [7, 7, 8]).map((line) =>
    line.split(' '),
  );
  assert.equal(again[0], first[0]);
  assert.notEqual(other[0], first[0]);
  assert.notEqual(again[1], first[1]);
});

test('a zero timer may or may not precede an immediate at top level', () => {
  const program = "setTimeout(() => process.stdout.write('t')); setImmediate(() => process.stdout.write('i'));";
  assert.deepEqual(new Set(outputs(program, someSeeds)), new Set(['ti', 'it']));
});

test('a seed keeps its order when the program gains a line of logging', () => {
  const program = "for (const n of [1, 2, 3, 4]) require('fs').stat('/', () => process.stdout.write(String(n)));";
  const plain = outputs(program, [1, 2, 3]);
  assert.notDeepEqual(plain, ['1234', '1234', '1234']);
  assert.deepEqual(outputs(`process.stderr.write('debugging');\n${program}`, [1, 2, 3]), plain);
});

test('a pool of one thread keeps its order', () => {
  const program = "for (const n of [1, 2, 3, 4]) require('fs').stat('/', () => process.stdout.write(String(n)));";
  const env = { ...process.env, UV_THREADPOOL_SIZE: '1' };
  assert.deepEqual(new Set(outputs(program, someSeeds, { env })), new Set(['1234']));
});

test('a pool job that blocks does not stop the one that would free it', () => {
  const program = () => {
    const fs = require('node:fs');
    require('node:child_process').execFileSync('mkfifo', [`${__dirname}/fifo`]);
    fs.readFile(`${__dirname}/fifo`, 'utf8', (_error, text) => console.log(text));
    setTimeout(() => fs.writeFile(`${__dirname}/fifo`, 'through', () => {}), 10);
  };
  assert.deepEqual(outputs(program, [0]), ['through\n']);
});

test('a long conversation with another program gets only so much real delay', () => {
  const program = () => {
    const cat = require('node:child_process').spawn('cat');
    let rounds = 0;
    cat.stdout.on('data', () => (++rounds < 300 ? cat.stdin.write('.') : cat.stdin.end()));
    cat.on('close', () => console.log(performance.now() < 30_000));
    cat.stdin.write('.');
  };
  assert.deepEqual(outputs(program, [1]), ['true\n']);
});

test('immediates run while something outside is waited for', () => {
  const program = () => {
    const cat = require('node:child_process').spawn('cat');
    const spin = (left) => (left > 0 ? setImmediate(spin, left - 1) : cat.stdin.end('done'));
    setTimeout(spin, 20, 5);
    cat.stdout.pipe(process.stdout);
  };
  assert.deepEqual(outputs(program, [0, 1]), ['done', 'done']);
});

test("the engine's own tasks do not move a seed's events", () => {
  const program = () => {
    const registry = new FinalizationRegistry(() => {});
    const step = (name, left) => {
      if (process.env.COLLECTS && name === 'i') {
        registry.register({});
        gc();
      }
      process.stdout.write(name);
      if (left === 0) return;
      const next = () => step(name, left - 1);
      if (name === 'i') setTimeout(() => setImmediate(next));
      else if (name === 'f') require('node:fs').stat('/', next);
      else require('node:crypto').pbkdf2('', '', 1, 8, 'sha256', next);
    };
    for (const name of 'ifh') step(name, 12);
  };
  const orders = (COLLECTS) =>
    someSeeds.map((seed) => {
      const flags = ['--expose-gc', `--schedule=${seed}`];
      return runScript(program, { flags, env: { ...process.env, COLLECTS } }).stdout;
    });
  assert.deepEqual(orders('yes'), orders(''));
});

test('a worker starts at the same logical time however quickly its thread does', () => {
  const program = () => {
    const { Worker } = require('node:worker_threads');
    const startedMs = Date.now();
    new Worker('', { eval: true }).on('exit', () => console.log(Date.now() - startedMs));
    // Real time, in which the worker's thread can come up. Then the logical clock moves, by being watched.
    if (process.env.DAWDLES) require('node:crypto').pbkdf2Sync('', '', 500_000, 8, 'sha256');
    while (Date.now() - startedMs < 5);
  };
  const [hurried, dawdled] = ['', 'yes'].map((DAWDLES) => outputs(program, [0], { env: { ...process.env, DAWDLES } }));
  assert.deepEqual(dawdled, hurried);
});

test("a timer does not overtake a worker's exit", () => {
  const program = async () => {
    const { Worker } = require('node:worker_threads');
    for (let round = 0; round < 8; round++) {
      const limit = setTimeout(() => console.log('too late'), 60_000);
      await new Promise((resolve) => new Worker('', { eval: true }).on('exit', resolve));
      clearTimeout(limit);
    }
    console.log('done');
  };
  for (const flag of ['--virtual-time', '--schedule=0'])
    assert.equal(runScript(program, { flags: [flag] }).stdout, 'done\n');
});

test('WebAssembly compiles, and a chain of compilations does not stop the clock', () => {
  const program = async () => {
    const empty = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
    await WebAssembly.compile(empty);
    let waits = true;
    setTimeout(() => {
      waits = false;
    }, 5);
    while (waits) await WebAssembly.compile(empty);
    const limit = setTimeout(() => console.log('too late'), 50);
    console.log(await Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5).value);
    clearTimeout(limit);
  };
  assert.deepEqual(outputs(program, [0, 1]), ['timed-out\n', 'timed-out\n']);
});

test('a bad schedule is refused', () => {
  for (const schedule of ['x', '1.5', '1:zz+1', '1:ab']) {
    const { status, stdout, stderr } = runRuntime([`--schedule=${schedule}`, '-p', '1']);
    assert.deepEqual([status, stdout], [9, '']);
    assert.match(stderr, /--schedule takes a whole number/);
  }
});
