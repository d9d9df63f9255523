const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const { Duplex, PassThrough, Readable, Transform, Writable } = require('node:stream');
const { inherits } = require('node:util');
const { test, scratchDir, seededRandom } = require('../../../tests/harness.cjs');

test('every class can be called without new', async () => {
  for (const Base of [Readable, Writable, Duplex, Transform, PassThrough]) {
    const Old = function () {
      Base.call(this, { highWaterMark: 3 });
    };
    inherits(Old, Base);
    const stream = new Old();
    assert.strictEqual((stream._readableState ?? stream._writableState).highWaterMark, 3);
    assert.ok(Base() instanceof Base);
  }
  function OldFile(path) {
    fs.ReadStream.call(this, path, 'utf8');
  }
  inherits(OldFile, fs.ReadStream);
  assert.deepStrictEqual(await new OldFile(`${scratchDir({ a: 'text' })}/a`).toArray(), ['text']);
});

test('reads of any size and unshifts keep the bytes in order', () => {
  const random = seededRandom(2);
  const stream = new Readable({ read() {} });
  let model = Buffer.alloc(0);
  for (let step = 0; step < 5000; step++) {
    const size = 1 + Math.floor(random() * 9);
    const bytes = Buffer.alloc(size, step);
    const choice = random();
    if (choice < 0.4) {
      stream.push(bytes);
      model = Buffer.concat([model, bytes]);
    } else if (choice < 0.55) {
      stream.unshift(bytes);
      model = Buffer.concat([bytes, model]);
    } else {
      const expected = size <= model.length ? model.subarray(0, size) : null;
      assert.deepStrictEqual(stream.read(size), expected);
      model = model.subarray(expected?.length ?? 0);
    }
    assert.strictEqual(stream.readableLength, model.length);
  }
});

test('a pipe loses nothing and buffers little, whatever the timing', async () => {
  const random = seededRandom(3);
  const schedulers = [(step) => step(), (step) => step(), process.nextTick, queueMicrotask, setImmediate];
  const later = (step) => schedulers[Math.floor(random() * schedulers.length)](step);
  for (let round = 0; round < 40; round++) {
    const options = { objectMode: true, highWaterMark: round % 4 };
    const seen = [];
    let made = 0;
    const source = new Readable({ ...options, read: () => later(() => source.push(made < 60 ? made++ : null)) });
    const middle = new Transform({ ...options, transform: (value, _, done) => later(() => done(null, value)) });
    const sink = new Writable({
      ...options,
      write(value, _, done) {
        assert.ok(made - seen.push(value) <= 16);
        later(done);
      },
    });
    await once(source.pipe(middle).pipe(sink), 'close');
    assert.deepStrictEqual(seen, [...Array(60).keys()]);
  }
});

test('a replaced emit, read or _write sees every chunk', async () => {
  const counts = { emit: 0, read: 0, _write: 0 };
  const source = Readable.from([1, 2, 3, 4]);
  const middle = new PassThrough({ objectMode: true });
  middle.write(0);
  for (const [stream, name] of [
    [source, 'emit'],
    [source, 'read'],
    [middle, '_write'],
  ]) {
    const original = stream[name];
    stream[name] = function (...args) {
      const result = original.apply(this, args);
      if (name === 'emit' ? args[0] === 'data' : result !== null) counts[name]++;
      return result;
    };
  }
  await once(source.pipe(middle).resume(), 'end');
  assert.deepStrictEqual(counts, { emit: 4, read: 4, _write: 4 });
});

test('corked writes go out together, and callbacks come before finish', async () => {
  const log = [];
  const stream = new Writable({
    writev(writes, done) {
      log.push(writes.map(({ chunk }) => chunk).join('+'));
      done();
    },
  });
  stream.cork();
  stream.write('a', () => log.push('a'));
  stream.write('b', () => log.push('b'));
  stream.end(() => log.push('end'));
  log.push('returned');
  await once(stream, 'finish');
  assert.deepStrictEqual(log, ['a+b', 'returned', 'a', 'b', 'end']);
});

test('destroy waits for construct, and fails the queued writes', async () => {
  const log = [];
  const stream = new Writable({
    construct: (done) => setImmediate(() => done(void log.push('constructed'))),
    destroy: (error, done) => done(log.push('destroyed') && error),
  });
  stream.write('a', (error) => log.push(error.message));
  await once(stream.destroy(new Error('stop')), 'error');
  assert.deepStrictEqual(log, ['stop', 'constructed', 'destroyed']);
});

test('what is left of a partly read chunk is what every other use sees', async () => {
  const partlyRead = () => {
    const stream = new Readable({ read() {} });
    for (const chunk of ['abcdef', 'gh', null]) stream.push(chunk);
    assert.strictEqual(`${stream.read(1)}${stream.read(2)}`, 'abc');
    return stream;
  };
  assert.strictEqual(partlyRead().readableBuffer.join(), 'def,gh');
  assert.strictEqual(partlyRead().setEncoding('utf8').read(), 'defgh');
  assert.strictEqual(`${partlyRead().read(4)}`, 'defg');
  const restored = partlyRead();
  restored.unshift('x');
  assert.strictEqual((await restored.toArray()).join(''), 'xdefgh');
});

test("a long buffer shows each chunk without a copy, and is not changed through the state's array", () => {
  const chunks = Array.from({ length: 100 }, (_, i) => Buffer.from(`chunk ${i}`));
  const stream = new Readable({ read() {} });
  for (const chunk of chunks) stream.push(chunk);
  const { buffer } = stream._readableState;
  assert.deepEqual([Array.isArray(buffer), buffer.length, buffer[99], buffer[100]], [true, 100, chunks[99], undefined]);
  assert.deepStrictEqual(Buffer.concat(buffer), Buffer.concat(chunks));
  assert.match(require('node:util').inspect(buffer), /<Buffer 63 68/);
  stream.read(chunks[0].length);
  assert.equal(buffer[0], chunks[1]);
  assert.equal(buffer.shift(), chunks[1]);
  assert.deepStrictEqual(buffer, chunks.slice(2));
  assert.deepStrictEqual(stream.readableBuffer, chunks.slice(1));
  assert.equal(structuredClone(stream.readableBuffer).length, 99);
});
