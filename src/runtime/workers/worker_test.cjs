const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const { Worker, locks } = require('node:worker_threads');
const { test, seededRandom } = require('../../../tests/harness.cjs');

const start = (program, options) =>
  new Worker(`(${program})(require('node:worker_threads'))`, { eval: true, ...options });

test("a worker's environment is its own, and its children's", async () => {
  const worker = start(
    () => {
      process.env.INNER = 2;
      process.stdout.write(require('node:child_process').execSync('echo $GIVEN $INNER'));
    },
    { env: { GIVEN: 1 }, stdout: true },
  );
  assert.strictEqual(await text(worker.stdout), '1 2\n');
  assert.strictEqual(process.env.INNER, undefined);
});

test('an error keeps its class, properties and cause', async () => {
  const worker = start(() => {
    throw Object.assign(new RangeError('outer', { cause: new Error('inner') }), { code: 'X', skipped() {} });
  });
  const [error] = await once(worker, 'error');
  assert.ok(error instanceof RangeError);
  assert.deepStrictEqual([error.message, error.code, error.cause.message], ['outer', 'X', 'inner']);
});

test('running out of memory ends the worker alone', async () => {
  const program = () => {
    for (const all = []; ; ) all.push([all]);
  };
  const [error] = await once(start(program, { resourceLimits: { maxOldGenerationSizeMb: 8 } }), 'error');
  assert.strictEqual(error.code, 'ERR_WORKER_OUT_OF_MEMORY');
});

test('a busy worker answers questions', async () => {
  const worker = start(() => {
    for (;;);
  });
  await once(worker, 'online');
  assert.ok((await worker.getHeapStatistics()).used_heap_size > 0);
  assert.strictEqual(await worker.terminate(), 1);
});

test('a worker keeps the time of the process', async () => {
  const before = performance.now();
  const worker = start(({ parentPort }) => {
    const { timeOrigin, nodeTiming } = performance;
    setImmediate(() =>
      parentPort.postMessage([timeOrigin, performance.now(), process.uptime() * 1000, nodeTiming.loopStart]),
    );
  });
  const [[timeOrigin, ...times]] = await once(worker, 'message');
  assert.strictEqual(timeOrigin, performance.timeOrigin);
  for (const time of times) assert.ok(time > before && time < performance.now(), `${time} after ${before}`);
});

test('a lock is released when its holder is terminated', async () => {
  const worker = start(({ locks, parentPort }) => {
    parentPort.ref();
    locks.request('a', () => new Promise(() => parentPort.postMessage('held')));
  });
  await once(worker, 'message');
  assert.strictEqual(await locks.request('a', { ifAvailable: true }, (lock) => lock), null);
  const mine = locks.request('a', (lock) => lock.name);
  worker.terminate();
  assert.strictEqual(await mine, 'a');
});

function busyWithEverything({ Worker, parentPort }) {
  const [http, http2, zlib, crypto, fs, vm, dgram] = 'http http2 zlib crypto fs vm dgram'.split(' ').map(require);
  const forever = async (step) => {
    for (;;) await step();
  };
  const listen = (server) => new Promise((ready) => server.listen(0, '127.0.0.1', () => ready(server.address().port)));
  const big = Buffer.alloc(200_000, 'rondo');
  listen(http.createServer((request, response) => request.pipe(response))).then((port) => {
    forever(async () => (await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body: big })).text());
    forever(
      () => new Promise((done) => http.get({ port, host: '127.0.0.1' }, (reply) => reply.resume().on('end', done))),
    );
  });
  listen(http2.createServer((_request, response) => response.end(big))).then((port) => {
    const session = http2.connect(`http://127.0.0.1:${port}`);
    forever(() => new Promise((done) => session.request().resume().on('end', done)));
  });
  dgram.createSocket('udp4').bind(0, '127.0.0.1');
  fs.openSync(process.execPath);
  fs.watch(process.execPath);
  forever(() => new Promise((done) => zlib.createGzip().end(big).resume().on('end', done)));
  forever(() => new Promise((done) => crypto.pbkdf2('a', 'b', 500, 64, 'sha256', done)));
  forever(async () => (await fs.promises.open(process.execPath)).close());
  forever(async () => (await fs.promises.opendir('.')).close());
  forever(() =>
    WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)).then(require('node:timers/promises').setImmediate),
  );
  setInterval(() => parentPort.postMessage(vm.runInNewContext('[1]', {}, { timeout: 10_000 })), 5);
  new Worker('setInterval(() => {}, 1)', { eval: true });
}

test('termination at any moment leaks no descriptor and no thread', async () => {
  const random = seededRandom(1);
  async function round(waitsForStart) {
    const worker = start(busyWithEverything);
    if (waitsForStart) await once(worker, 'message');
    await sleep(random() * 30);
    await worker.terminate();
  }
  const nameOf = (task) => fs.readFileSync(`/proc/self/task/${task}/comm`, 'utf8');
  const descriptors = () => fs.readdirSync('/proc/self/fd').length;
  await round(true);
  const before = descriptors();
  for (let i = 0; i < Number(process.env.ROUNDS ?? 12); i++) await round(i % 2 === 0);
  assert.strictEqual(descriptors(), before);
  assert.ok(!fs.readdirSync('/proc/self/task').map(nameOf).includes('rondo-worker\n'));
});

test("a worker's NODE_OPTIONS may hold a heap limit, but not any flag of V8", async () => {
  const start = (NODE_OPTIONS) => new Worker('', { eval: true, env: { NODE_OPTIONS } });
  assert.deepEqual(await once(start('--max_old_space_size=4096 --no-warnings'), 'exit'), [0]);
  assert.throws(() => start('--harmony'), { code: 'ERR_WORKER_INVALID_EXEC_ARGV' });
});
