const assert = require('node:assert/strict');
const { test, runScript, seededRandom } = require('../../tests/harness.cjs');

test('ticks run first in, first out, with their arguments, however the queue grows', async () => {
  const random = seededRandom(1);
  const total = 60_000;
  let queued = 0;
  let ran = 0;
  const { promise, resolve } = Promise.withResolvers();
  function queueSome(count) {
    for (let i = 0; i < count && queued < total; i++) {
      const id = queued++;
      const sent = Array(Math.floor(random() * 4)).fill(id);
      process.nextTick(
        (...received) => {
          assert.deepEqual([ran++, received], [id, sent]);
          queueSome(Math.floor(random() * (random() < 0.001 ? 20_000 : 2)) + Number(ran === queued));
          if (ran === total) resolve();
        },
        ...sent,
      );
    }
  }
  queueSome(1);
  await promise;
});

test("V8's own tasks run from the loop", () => {
  const { stdout } = runScript(
    async () => {
      await WebAssembly.compile(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0));
      console.log('compiled');
      using _alive = setInterval(globalThis.gc, 5);
      console.log(await Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5).value);
      const { promise, resolve } = Promise.withResolvers();
      globalThis.registry = new FinalizationRegistry(resolve);
      globalThis.registry.register({}, 'finalized');
      console.log(await promise);
    },
    { flags: ['--expose-gc'] },
  );
  assert.equal(stdout, 'compiled\ntimed-out\nfinalized\n');
});

test('a library module that failed to load on a full stack loads later', () => {
  const { stdout, status } = runScript(() => {
    (function dive() {
      try {
        dive();
      } catch {
        console.log(new URL('http://a/b').searchParams);
      }
    })();
  });
  assert.deepEqual([status, stdout], [0, 'URLSearchParams {}\n']);
});

test('a lazy global can be read, replaced and deleted like any other', () => {
  const { stdout } = runScript(() => {
    globalThis.Blob = 1;
    delete globalThis.TextEncoder;
    console.log(Blob, typeof TextEncoder, URL === require('node:url').URL);
  });
  assert.equal(stdout, '1 undefined true\n');
});

test('a lazy global looks like data, so that it can be mocked before it is read', () => {
  const { stdout } = runScript(async () => {
    require('node:test').mock.method(globalThis, 'fetch', () => 'mocked');
    await null;
    console.log(fetch());
  });
  assert.equal(stdout, 'mocked\n');
});

test('every builtin and every global loads', () => {
  for (const name of require('node:module').builtinModules) assert.ok(require(name), name);
  const empty = Object.getOwnPropertyNames(globalThis).filter((name) => globalThis[name] === undefined);
  assert.deepEqual(empty.sort(), ['localStorage', 'undefined']);
});

test('each builtin loads when it is the first', async () => {
  const { Worker } = require('node:worker_threads');
  for (const name of require('node:module').builtinModules) {
    const worker = new Worker(`require(${JSON.stringify(name)})`, { eval: true, execArgv: ['--no-warnings'] });
    assert.deepEqual(await require('node:events').once(worker, 'exit'), [0], name);
  }
});

test('rejections are reported in order and in their own context, whichever of them find a handler', () => {
  const { stdout } = runScript(() => {
    const storage = new (require('node:async_hooks').AsyncLocalStorage)();
    process.on('unhandledRejection', (reason) => console.log(reason, storage.getStore()));
    process.on('rejectionHandled', (promise) => console.log('late', promises.indexOf(promise)));
    const reject = (name) => storage.run(name.toUpperCase(), () => Promise.reject(name));
    const promises = [...'abcd'].map(reject);
    for (const index of [3, 1]) promises[index].catch(() => {});
    queueMicrotask(() => promises.push(reject('e')));
    setImmediate(() => promises[4].catch(() => {}));
  });
  assert.equal(stdout, 'a A\nc C\ne E\nlate 4\n');
});

test('a microtask goes on the main queue, whichever context made its function', async () => {
  const options = { microtaskMode: 'afterEvaluate' };
  await new Promise((done) => queueMicrotask(require('node:vm').runInNewContext('() => done()', { done }, options)));
});

test("a stack has the error's present heading, and none of the door's frames", async () => {
  const error = Object.assign(new Error('old'), { name: '', message: 'new' });
  assert.match(error.stack, /^new\n {4}at /);
  const stack = await new Promise((resolve) => require('node:fs').stat('/', () => resolve(new Error('in').stack)));
  assert.match(stack, /^Error: in\n {4}at .*engine_test/);
  assert.doesNotMatch(stack, /engine\/door/);
});

test("a binding refuses a wrong argument in Node's words", () => {
  const { getPriority } = require('node:os');
  assert.throws(() => getPriority('1'), {
    code: 'ERR_INVALID_ARG_TYPE',
    message: `The "pid" argument must be of type number. Received type string ('1')`,
  });
  assert.throws(() => getPriority(2 ** 33), {
    code: 'ERR_OUT_OF_RANGE',
    message: 'The value of "pid" is out of range. It must be >= -2147483648 && <= 2147483647. Received 8_589_934_592',
  });
  assert.throws(() => getPriority(Number.NaN), { code: 'ERR_OUT_OF_RANGE' });
});

test('a stream of buffers is freed long before V8 would collect them', () => {
  const { stdout } = runScript(`
    let mean = 0;
    let left = 2000;
    setImmediate(function next() {
      Buffer.allocUnsafeSlow(65536);
      if (left % 20 === 0) mean += process.memoryUsage().arrayBuffers / 100;
      if (--left > 0) setImmediate(next);
      else console.log(JSON.stringify({ mean, gc: typeof gc }));
    });`);
  const { mean, gc } = JSON.parse(stdout);
  assert.ok(mean < 20e6, `${mean} bytes`);
  assert.strictEqual(gc, 'undefined');
});

test('after a timer or an immediate throws, the next runs before its ticks, as in Node', () => {
  for (const queue of ['setImmediate', 'setTimeout']) {
    const { stdout } = runScript(`
      process.on('uncaughtException', () => {});
      const fail = (name) => { process.nextTick(console.log, 'tick of', name); throw name; };
      ${queue}(() => fail('first'));
      ${queue}(() => console.log('second'));
      ${queue}(() => fail('last'));
      for (const end = Date.now() + 3; Date.now() < end; );`);
    assert.equal(stdout, 'second\ntick of first\ntick of last\n');
  }
});

test("an exit listener's microtasks run, and its ticks do not", () => {
  const program = () => {
    process.on('exit', () => {
      process.nextTick(console.log, 'tick');
      queueMicrotask(() => {
        process.nextTick(console.log, 'later tick');
        console.log('microtask');
      });
    });
  };
  assert.equal(runScript(program).stdout, 'microtask\n');
});
