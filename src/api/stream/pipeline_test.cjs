const assert = require('node:assert');
const { once } = require('node:events');
const { compose, Duplex, duplexPair, PassThrough, Readable, Writable } = require('node:stream');
const { buffer, json, text } = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test, seededRandom } = require('../../../tests/harness.cjs');

async function* upperCase(source) {
  for await (const chunk of source) yield String(chunk).toUpperCase();
}

test('stages of every kind connect', async () => {
  const stages = [['a', 'b'], new PassThrough(), upperCase, new TransformStream(), Duplex.from(upperCase)];
  assert.strictEqual(await pipeline(...stages, (source) => text(source)), 'AB');
});

test('a failure destroys every stream and stops the generator', async () => {
  let hasStopped = false;
  const source = Readable.from(
    (function* () {
      try {
        for (;;) yield 'x';
      } finally {
        hasStopped = true;
      }
    })(),
  );
  const streams = [source, new PassThrough(), new Writable({ write: (_, __, done) => done(new Error('full')) })];
  await assert.rejects(pipeline(streams), /full/);
  await finished(source).catch(() => {});
  assert.deepStrictEqual([hasStopped, ...streams.map((stream) => stream.destroyed)], [true, true, true, true]);
});

test('a signal aborts, and end: false leaves the sink open', async () => {
  await assert.rejects(pipeline(new PassThrough(), new PassThrough(), { signal: AbortSignal.abort() }), {
    name: 'AbortError',
  });
  const sink = new PassThrough();
  await pipeline(Readable.from(['a']), sink, { end: false });
  assert.strictEqual(await text(sink.end('b')), 'ab');
});

test('the stream that a pipeline returns keeps its data, and loses the listeners', async () => {
  const { promise, resolve } = Promise.withResolvers();
  const tail = require('node:stream').pipeline(['a'], upperCase, resolve);
  await promise;
  assert.deepStrictEqual([tail.listenerCount('error'), await text(tail)], [0, 'A']);
});

test('a composed stream is written at its head and read at its tail', async () => {
  assert.strictEqual(await text(compose(new PassThrough(), upperCase).end('hi')), 'HI');
  assert.strictEqual(await text(compose(ReadableStream.from(['a']), new PassThrough())), 'a');
});

test('the sides of a pair talk to each other', async () => {
  const [left, right] = duplexPair();
  right.pipe(right);
  assert.deepStrictEqual(await json(left.end('[1]')), [1]);
});

test('leaving a loop destroys the stream, unless told not to', async () => {
  const stream = Readable.from([1, 2, 3]);
  for await (const _ of stream.iterator({ destroyOnReturn: false })) break;
  for await (const value of stream) {
    assert.strictEqual(value, 2);
    break;
  }
  assert.ok(stream.destroyed);
});

test('calls to next that overlap are answered in order', async () => {
  const stream = new PassThrough({ objectMode: true });
  const iterator = stream[Symbol.asyncIterator]();
  const steps = Promise.all([iterator.next(), iterator.next(), iterator.next()]);
  stream.write(1);
  stream.end(2);
  assert.deepStrictEqual(
    (await steps).map(({ value }) => value),
    [1, 2, undefined],
  );
});

test('map keeps order and respects its concurrency', async () => {
  let running = 0;
  let most = 0;
  async function slow(turns) {
    most = Math.max(most, ++running);
    for (let i = 0; i < turns; i++) await new Promise(setImmediate);
    running--;
    return turns;
  }
  const odd = Readable.from([5, 1, 4, 3, 2])
    .map(slow, { concurrency: 2 })
    .filter((n) => n % 2);
  assert.deepStrictEqual([await odd.toArray(), most], [[5, 1, 3], 2]);
});

test('consumers join characters split between chunks', async () => {
  const halves = () => Readable.from([Buffer.of(0xc3), Buffer.of(0xa9)]);
  assert.deepStrictEqual([await text(halves()), await buffer(halves())], ['é', Buffer.from('é')]);
});

// Node never settles here.
test('a sink that has already finished refuses data', async () => {
  const sink = new Writable({ write: (_, __, done) => done() }).end();
  await once(sink, 'close');
  await assert.rejects(pipeline(['lost'], sink), { code: 'ERR_STREAM_WRITE_AFTER_END' });
});

test('an operator runs one value ahead of its reader, and never before that has seen the last', async () => {
  for (const wrap of [(n) => n, async (n) => n]) {
    const log = [];
    const mapped = Readable.from([1, 2, 3, 4]).map((n) => log.push(`map ${n}`) && wrap(n));
    for await (const n of mapped) {
      log.push(`got ${n}`);
      await new Promise(setImmediate);
      log.push('done');
      if (n === 2) break;
    }
    assert.deepStrictEqual(log, ['map 1', 'got 1', 'map 2', 'done', 'got 2', 'map 3', 'done']);
  }
});

test('operators agree with arrays on random chains', async () => {
  const random = seededRandom(7);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const delays = [
    (value) => value,
    async (value) => value,
    (value) => new Promise((done) => setImmediate(done, value)),
  ];
  const groups = [(items) => items, (items) => Readable.from(items), (items) => items.map(pick(delays))];
  for (let round = 0; round < 150; round++) {
    let model = Array.from({ length: pick([0, 1, 7, 40]) }, (_, i) => i);
    let stream = Readable.from(model.map(pick(delays)));
    for (let stage = 0; stage < 3; stage++) {
      const options = { concurrency: pick([1, 3]) };
      const count = pick([0, 2, 30]);
      const [name, onStream, onArray] = pick([
        ['map', (n) => pick(delays)(n + 1), () => model.map((n) => n + 1)],
        ['filter', (n) => pick(delays)(n % 3), () => model.filter((n) => n % 3)],
        ['flatMap', (n) => pick(groups)([n, n + 5]), () => model.flatMap((n) => [n, n + 5])],
        ['drop', count, () => model.slice(count)],
        ['take', count, () => model.slice(0, count)],
      ]);
      stream = stream[name](onStream, options);
      model = onArray();
    }
    assert.deepStrictEqual(await (random() < 0.5 ? stream.toArray() : Array.fromAsync(stream)), model);
  }
});

test('an operator delivers what came before a failure, and destroys its source', async () => {
  const source = Readable.from([1, 2, 3, 4, 5, 6]);
  const seen = [];
  const failing = source.map((n) => (n === 3 ? assert.fail('three') : n));
  await assert.rejects(
    failing.forEach((n) => void seen.push(n)),
    /three/,
  );
  assert.deepStrictEqual([seen, source.destroyed], [[1, 2], true]);
});

test('an endless loop over values at hand lets ticks run', async () => {
  let hasTicked = false;
  process.nextTick(() => process.nextTick(() => (hasTicked = true)));
  const endless = new Readable({ objectMode: true, read: () => endless.push(1) });
  assert.strictEqual(await endless.some(() => hasTicked), true);
});

test('a destroyed destination does not hold up the others', async () => {
  const source = Readable.from(['a', 'b', 'c']);
  source.pipe(new PassThrough()).destroy();
  assert.strictEqual(await text(source.pipe(new PassThrough())), 'abc');
});

test('a source that fails after the last function has returned is not an uncaught exception', async () => {
  async function* failing() {
    yield 'a';
    throw new Error('late');
  }
  const source = Readable.from(failing());
  await pipeline(source, async (chunks) => {
    for await (const _ of chunks) break;
  }).catch(() => {});
  await finished(source).catch(() => {});
  assert.strictEqual(source.destroyed, true);
});

test("an operator's callback runs in its consumer's async context, whoever feeds the source", async () => {
  const storage = new (require('node:async_hooks').AsyncLocalStorage)();
  const source = new Readable({ objectMode: true, read() {} });
  const stores = storage.run('consumer', () =>
    source.map(async () => storage.getStore(), { concurrency: 2 }).toArray(),
  );
  await storage.run('producer', async () => {
    for (const value of [1, 2, 3, null]) await new Promise((done) => setImmediate(() => done(source.push(value))));
  });
  assert.deepStrictEqual(await stores, ['consumer', 'consumer', 'consumer']);
});

test('operators use a replaced async iterator', async () => {
  const stream = Object.assign(new Readable(), {
    async *[Symbol.asyncIterator]() {
      yield* [1, 2];
    },
  });
  assert.deepStrictEqual(await stream.map((n) => n * 2).toArray(), [2, 4]);
});

test('a composition that ends in a web stream closes when it fails or is destroyed while its input is idle', async () => {
  const failure = new Error('refused');
  const refusing = () => new TransformStream({ transform: () => Promise.reject(failure) });
  for (const head of [() => new PassThrough(), () => new TransformStream()]) {
    const failing = compose(head(), refusing()).resume();
    failing.write('chunk');
    await assert.rejects(finished(failing), failure);
    await assert.rejects(finished(compose(head(), new TransformStream()).destroy(failure)), failure);
  }
});

test('a joined pair that has been read to its end is destroyed without an error', async () => {
  const writable = new PassThrough();
  const pair = Duplex.from({ readable: Readable.from(['a']), writable }).resume();
  await once(pair, 'end');
  await new Promise(setImmediate);
  await once(pair.destroy(), 'close');
  assert.deepEqual([pair.errored, writable.destroyed], [null, true]);
});
