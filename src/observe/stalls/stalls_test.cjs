const assert = require('node:assert/strict');
const { test } = require('../../../tests/harness.cjs');
const { program } = require('../marked_program.cjs');

const asJson = '--stalls-format=json';
const parseLines = (text) => text.split('\n').filter(Boolean).map(JSON.parse);
const spin = (ms) => `for (const end = Date.now() + ${ms}; Date.now() < end; );`;

/** Runs `body` in a timer, followed by a function that a late interrupt would blame. */
function blames(name, { setup = '', body, flags = [], ...expected }) {
  test(`names the line and the cause of ${name}`, () => {
    const { run, line } = program(`${setup}
      function innocent() {}
      setTimeout(function work() { // scheduled
        ${body}
        innocent();
      });`);
    const { stderr, status } = run('--stalls=20', asJson, ...flags);
    assert.equal(status, 0, stderr);
    const stall = parseLines(stderr).find(({ scheduled, ongoing }) => scheduled?.line > 0 && !ongoing);
    assert.ok(stall, stderr);
    const { cause, call, twin, stack, scheduled } = stall;
    assert.deepEqual({ cause, call, twin }, { call: undefined, twin: undefined, ...expected }, stderr);
    assert.equal(stack[0].line, line('blocks'), stderr);
    assert.match(stack[0].file, /\/main\.cjs$/);
    assert.ok([line('scheduled'), line('blocks')].includes(scheduled.line), stderr);
    assert.ok(stall.durationMs >= 20);
  });
}

const bigValue = 'const value = Array.from({ length: 600_000 }, (_, i) => ({ ["k" + (i % 999)]: i / 7 }));';

blames('a computation', { body: `${spin(600)} // blocks`, cause: 'computation' });
blames('a regular expression', { body: `/^(a+)+$/.test('a'.repeat(23) + '!'); // blocks`, cause: 'regexp' });
blames('JSON.parse', {
  // It makes one string, so that collections cannot take most of the time.
  setup: String.raw`const text = '"' + '\\u0041'.repeat(16e6) + '"'; text.indexOf('!');`,
  body: 'JSON.parse(text); // blocks',
  cause: 'json',
  call: 'JSON.parse',
});
blames('JSON.parse when its search for escaped keys takes the time', {
  setup: String.raw`const text = '!' + '"\\n"'.repeat(16e6); text.indexOf('?');`,
  body: 'try { JSON.parse(text); } catch {} // blocks',
  cause: 'json',
  call: 'JSON.parse',
});
blames('JSON.stringify', {
  setup: 'const value = Array(3000).fill(Array.from({ length: 1000 }, (_, i) => i / 7));',
  body: 'JSON.stringify(value); // blocks',
  cause: 'json',
  call: 'JSON.stringify',
});
blames('garbage collection', {
  setup: `${bigValue} globalThis.kept = value;`,
  body: 'for (const end = Date.now() + 200; Date.now() < end; ) gc(); // blocks',
  flags: ['--expose-gc'],
  cause: 'gc',
});
blames('a chain of ticks', {
  body: 'const end = Date.now() + 600; (function again() { if (Date.now() < end) process.nextTick(again); })(); // blocks',
  cause: 'chain',
});
blames('a chain of promises', {
  body: '(async () => { for (const end = Date.now() + 600; Date.now() < end; ) await null; })(); // blocks',
  cause: 'chain',
});
blames('many short file calls', {
  setup: `const fs = require('fs'); fs.writeFileSync('big', Buffer.alloc(1e5, 97)); fs.statSync('big');`,
  body: `for (const end = Date.now() + 600; Date.now() < end; ) fs.statSync('./'.repeat(2000) + 'big'); // blocks`,
  cause: 'sync',
  call: 'fs.statSync',
  twin: 'fs.stat',
});
blames('hashing', {
  setup: `const crypto = require('crypto'); crypto.pbkdf2Sync;`,
  body: `crypto.pbkdf2Sync('a', 'b', 400_000, 64, 'sha512'); // blocks`,
  cause: 'sync',
  call: 'crypto.pbkdf2Sync',
  twin: 'crypto.pbkdf2',
});
blames('compression', {
  setup: `const zlib = require('zlib'); const data = Buffer.from(Array.from({ length: 5e3 }, (_, i) => i * i).join());`,
  body: 'zlib.brotliCompressSync(data); // blocks',
  cause: 'sync',
  call: 'zlib.brotliCompressSync',
  twin: 'zlib.brotliCompress',
});
blames('a child', {
  setup: `const { execSync } = require('child_process');`,
  body: `execSync('sleep 0.2'); // blocks`,
  cause: 'sync',
  call: 'child_process.execSync',
  twin: 'child_process.exec',
});
blames('Atomics.wait', {
  body: 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150); // blocks',
  cause: 'sync',
  call: 'Atomics.wait',
  twin: 'Atomics.waitAsync',
});

test('does not blame the next function for a built-in that cannot be interrupted', () => {
  const { run, line } = program(`const numbers = new Float64Array(1e6).map(Math.random);
    function innocent() {}
    setTimeout(() => { numbers.sort(); innocent(); }); // blocks`);
  const { stack, stackIsLate } = parseLines(run('--stalls=20', asJson).stderr).find(({ scheduled }) => scheduled.line);
  assert.deepEqual([stack[0].line, stackIsLate], [line('blocks'), true]);
});

test('reports a loop that never ends while it lasts, and again on Ctrl-C', async () => {
  const { interrupt, line } = program('setImmediate(() => { // scheduled\n for (;;); // blocks\n });');
  const { stderr, signal } = await interrupt(['--stalls'], /so far/);
  assert.equal(signal, 'SIGINT');
  assert.match(stderr, RegExp(`so far by computation\n +at main.cjs:${line('blocks')}:`));
  assert.match(stderr, RegExp(`callback: immediate, scheduled by setImmediate at main.cjs:${line('scheduled')}`));
  assert.match(stderr, /1 stall in all/);
});

test('names the line of a native call that never returns', async () => {
  const { interrupt, line } = program(`require('child_process').execSync('mkfifo fifo');
    setTimeout(() => require('fs').readFileSync('fifo')); // blocks`);
  const { stderr, signal } = await interrupt(['--stalls=500'], /so far/, 'SIGTERM');
  assert.equal(signal, 'SIGTERM');
  assert.match(stderr, RegExp(`so far by fs.readFileSync\n +at main.cjs:${line('blocks')}:`));
});

test('reports a pool job that waited, and behind what', () => {
  const { run, line } = program(`process.env.UV_THREADPOOL_SIZE = 1;
    const { scrypt } = require('crypto');
    scrypt('a', 'b', 64, { p: 4 }, () => {}); // ahead
    scrypt('a', 'b', 64, { N: 2 }, () => {}); // waits`);
  const stalls = parseLines(run('--stalls=30', asJson).stderr);
  const stall = stalls.find(({ cause, jobsAhead }) => cause === 'pool' && jobsAhead > 0);
  assert.deepEqual([stall.lane, stall.scheduled.line, stall.behind[0].line], ['compute', line('waits'), line('ahead')]);
});

test('reports a line once, counts the rest, and tells a channel of each', () => {
  const { run } = program(`let heard = 0;
    require('diagnostics_channel').subscribe('rondo.stall', ({ stack }) => (heard += stack[0]?.function === 'slow'));
    function slow() { ${spin(80)} }
    for (let i = 0; i < 3; i++) setTimeout(slow);
    setTimeout(() => setTimeout(() => setTimeout(() => console.log(heard), 5), 5), 5);`);
  const { stdout, stderr } = run('--stalls=40', asJson);
  const isSlow = ({ stack }) => stack?.[0]?.function === 'slow';
  const lines = parseLines(stderr);
  assert.equal(lines.filter(isSlow).length, 1);
  assert.equal(lines.at(-1).sites.find(isSlow).count, 3);
  assert.equal(stdout, '3\n');
});

test('is silent for a busy server, and for many short timers in one phase', () => {
  const { run } = program(`const http = require('http');
    for (let i = 0; i < 300; i++) setTimeout(() => { ${spin(2)} });
    const server = http.createServer((request, response) => response.end(JSON.stringify(request.headers)));
    let left = 2000;
    const ask = () => http.get({ host: '127.0.0.1', port: server.address().port }, (response) => {
      response.resume().on('end', () => (--left > 0 ? ask() : process.exit()));
    });
    server.listen(0, '127.0.0.1', () => [1, 2, 3, 4].forEach(ask));`);
  const { status, stderr } = run('--stalls=400');
  assert.deepEqual([status, stderr], [0, '']);
});

test('leaves JSON looking as it was', () => {
  const { run } = program(`console.log(JSON.parse, JSON.stringify.length, Object.keys(JSON), /native/.test(JSON.parse));
    console.log(JSON.stringify({ a: undefined, b: [1] }, null, 1), JSON.parse('[1]', (key, value, { source }) => source ?? value));
    try { JSON.parse('{'); } catch (error) { console.log(error.stack.split('\\n').slice(0, 4)); }`);
  assert.equal(run('--stalls').stdout, run().stdout);
});

test('leaves gc() a full collection', () => {
  const { run } = program(`let old = {}; const held = new WeakRef(old); gc(); gc(); old = null;
    setTimeout(() => { gc(); console.log(held.deref()); });`);
  assert.equal(run('--stalls', '--expose-gc').stdout, 'undefined\n');
});

test('refuses a bad value before the program runs', () => {
  for (const flags of [['--stalls=soon'], ['--stalls=0'], ['--stalls', '--stalls-format=xml']]) {
    const { status, stdout, stderr } = program('console.log(1)').run(...flags);
    assert.deepEqual([status, stdout], [9, '']);
    assert.match(stderr, /--stalls(-format)? takes/);
  }
});
