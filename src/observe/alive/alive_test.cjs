const assert = require('node:assert/strict');
const { test } = require('../../../tests/harness.cjs');
const { program } = require('../marked_program.cjs');

test('lists each kind of handle with its line, and nothing unreferenced or idle', async () => {
  const { interrupt, line } =
    program(`const fs = require('fs'), net = require('net'), { spawn, execSync } = require('child_process');
    setTimeout(() => {}, 60_000); // timer
    setInterval(() => {}, 50_000); // interval
    setInterval(() => {}, 40_000).unref();
    clearTimeout(setTimeout(() => {}, 30_000));
    net.createServer().listen(0, '127.0.0.1').unref();
    net.createServer().listen('here.sock'); // unix
    fs.watch('.'); // watcher
    fs.watch('.').unref();
    require('dgram').createSocket('udp4');
    require('dgram').createSocket('udp4').bind(0, '127.0.0.1'); // udp
    const child = spawn('cat', { stdio: ['pipe', 'ignore', 'ignore'] }); // child
    execSync('mkfifo fifo');
    fs.readFile('fifo', () => {}); // job
    const server = net.createServer(() => setTimeout(() => process.stdout.write('ready'), 20).unref());
    server.listen(0, '127.0.0.1', () => { // server
      net.connect(server.address().port, '127.0.0.1'); // client
    });`);
  const { stderr, signal } = await interrupt(['--why-alive'], /ready/);
  assert.equal(signal, 'SIGINT');
  const entries = [
    ['timer of 60000 ms, due in \\d+ ms', 'setTimeout', 'timer'],
    ['interval every 50000 ms', 'setInterval', 'interval'],
    ['Unix server on here.sock', 'net.listen', 'unix'],
    ['file watcher of \\.', 'fs.watch', 'watcher'],
    ['UDP socket on 127.0.0.1:\\d+', 'dgram.\\w+', 'udp'],
    ['child process \\d+ \\(cat\\)', 'child_process.spawn', 'child'],
    ['pool job running in the file lane', 'fs.readFile', 'job'],
    ['TCP server on 127.0.0.1:\\d+', 'net.listen', 'server'],
    ['TCP socket from 127.0.0.1:\\d+ to 127.0.0.1:\\d+', 'within net.listen', 'server'],
    ['TCP socket from 127.0.0.1:\\d+ to 127.0.0.1:\\d+', 'net.connect', 'client'],
  ];
  for (const [what, api, mark] of entries) {
    assert.match(stderr, RegExp(`  ${what}, [\\d.]+ .?s old\n    (within )?${api} at main.cjs:${line(mark)}\n`));
  }
  assert.match(stderr, RegExp(`${entries.length} things keep`));
});

test("reports after the delay, and neither lengthens nor shortens the program's life", () => {
  const { run } = program('setTimeout(() => console.log("done"), 300);');
  const early = run('--why-alive=0');
  assert.deepEqual([early.status, early.stdout], [0, 'done\n']);
  assert.match(early.stderr, /1 thing keeps the loop running\n {2}timer of 300 ms/);
  const never = run('--why-alive=600000');
  assert.deepEqual([never.status, never.stdout, never.stderr], [0, 'done\n', '']);
});

test("finds the program's line behind a promise and a package", async () => {
  const { interrupt, line, dir } = program(
    `import { open } from './node_modules/pool/index.mjs';
    await open(); // opened
    console.log('ready');`,
    'main.mjs',
  );
  require('node:fs').mkdirSync(`${dir}/node_modules/pool`, { recursive: true });
  const source = 'export async function open() { await null; await null; setInterval(() => {}, 9000); }';
  require('node:fs').writeFileSync(`${dir}/node_modules/pool/index.mjs`, source);
  const { stderr } = await interrupt(['--why-alive'], /ready/);
  assert.match(stderr, RegExp(`setInterval at node_modules/pool/index.mjs:1, within main.mjs:${line('opened')}`));
});

test("leaves Ctrl-C to the program's listener", async () => {
  const { interrupt } = program(`const timer = setInterval(() => {}, 9000);
    process.on('SIGINT', () => clearInterval(timer));
    console.log('ready');`);
  const { stderr, status } = await interrupt(['--why-alive'], /ready/);
  assert.equal(status, 0);
  assert.match(stderr, /interval every 9000 ms/);
});

test('a program that signals itself goes no further', () => {
  const { run } = program(`process.once('SIGINT', () => {}).removeAllListeners('SIGINT');
    process.kill(process.pid, 'SIGINT');
    console.log('survived');`);
  const { signal, stdout, stderr } = run('--why-alive');
  assert.deepEqual([signal, stdout], ['SIGINT', '']);
  assert.match(stderr, /0 things keep/);
});

test('names a callback that never returns', async () => {
  const { interrupt, line } = program('console.log("ready");\nfor (;;); // spins');
  const { stderr, signal } = await interrupt(['--why-alive'], /ready/);
  assert.equal(signal, 'SIGINT');
  assert.match(stderr, RegExp(`has not returned\n +(at main.cjs:${line('spins')}|It is in)`));
});

test('lists a worker and a listening port', async () => {
  const { interrupt, line } = program(`const { Worker } = require('worker_threads');
    new MessageChannel().port1.on('message', () => {}); // port
    new Worker('setInterval(() => {}, 9000)', { eval: true }).on('online', () => console.log('ready')); // worker`);
  const { stderr } = await interrupt(['--why-alive'], /ready/);
  assert.match(stderr, /2 things keep/);
  for (const mark of ['port', 'worker']) assert.match(stderr, RegExp(`${mark}.* old\n.*main.cjs:${line(mark)}\n`));
});
