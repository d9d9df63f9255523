const assert = require('node:assert');
const EventEmitter = require('node:events');
const { PassThrough, Readable, Writable } = require('node:stream');
const { inherits } = require('node:util');
const { test, seededRandom } = require('../../../tests/harness.cjs');

test('an emit reaches the listeners that it began with', () => {
  const emitter = new EventEmitter();
  const calls = [];
  const second = () => calls.push('second');
  emitter.once('x', () => {
    emitter.off('x', second).on('x', () => calls.push('late'));
    emitter.prependListener('x', () => calls.push('early'));
  });
  emitter.on('x', second).emit('x');
  emitter.emit('x');
  assert.deepStrictEqual(calls, ['second', 'early', 'late']);
});

test('the table agrees with a list under random changes', () => {
  const random = seededRandom(1);
  const pool = [() => {}, () => {}, () => {}];
  const emitter = new EventEmitter().setMaxListeners(0);
  const model = [];
  for (let step = 0; step < 2000; step++) {
    const listener = pool[Math.floor(random() * pool.length)];
    const choice = random();
    if (choice < 0.2) {
      emitter.on('x', listener);
      model.push(listener);
    } else if (choice < 0.4) {
      emitter.prependOnceListener('x', listener);
      model.unshift(listener);
    } else {
      emitter.off('x', listener);
      if (model.includes(listener)) model.splice(model.lastIndexOf(listener), 1);
    }
    assert.deepStrictEqual(emitter.listeners('x'), model);
    assert.strictEqual(emitter._eventsCount, Math.min(model.length, 1));
  }
});

test('old-style subclasses do not share listeners', () => {
  function Old() {
    EventEmitter.call(this);
  }
  inherits(Old, EventEmitter);
  function Older() {
    EventEmitter.call(this);
  }
  Older.prototype = new Old();
  new Older().on('x', () => {});
  assert.strictEqual(new Older().listenerCount('x'), 0);
});

test('a rejected listener becomes an error event', async () => {
  const emitter = new EventEmitter({ captureRejections: true });
  emitter.on('x', () => Promise.reject(new Error('late'))).emit('x');
  const [error] = await EventEmitter.once(emitter, 'error');
  assert.strictEqual(error.message, 'late');
});

test('once leaves no listener after an abort', async () => {
  const emitter = new EventEmitter();
  const controller = new AbortController();
  const waiting = EventEmitter.once(emitter, 'x', { signal: controller.signal });
  controller.abort('why');
  await assert.rejects(waiting, { name: 'AbortError', cause: 'why' });
  assert.deepStrictEqual(emitter.eventNames(), []);
});

test('once waits on a wrapper that cannot remove listeners', async () => {
  const emitter = new EventEmitter();
  const wrapper = { on: () => assert.fail('only once is needed'), once: emitter.once.bind(emitter) };
  const waiting = EventEmitter.once(wrapper, 'exit');
  emitter.emit('exit', 0);
  assert.deepStrictEqual(await waiting, [0]);
  const failing = EventEmitter.once(wrapper, 'exit');
  emitter.emit('error', new Error('broken'));
  await assert.rejects(failing, { message: 'broken' });
});

test('on pauses its source, and delivers what came before an error', async () => {
  const log = [];
  const emitter = Object.assign(new EventEmitter(), {
    pause: () => log.push('pause'),
    resume: () => log.push('resume'),
  });
  const events = EventEmitter.on(emitter, 'x', { highWaterMark: 2 });
  for (const value of [1, 2, 3]) emitter.emit('x', value);
  for (let i = 0; i < 3; i++) log.push(...(await events.next()).value);
  emitter.emit('x', 4);
  emitter.emit('error', new Error('broken'));
  await assert.rejects(async () => {
    for await (const [value] of events) log.push(value);
  }, /broken/);
  assert.deepStrictEqual(log, ['pause', 1, 2, 'resume', 3, 4]);
});

test('names that are used once do not pile up', () => {
  const noop = () => {};
  for (const emitter of [new EventEmitter(), new EventEmitter().on('stays', noop), new Writable()]) {
    const names = emitter.eventNames();
    let most = 0;
    for (let id = 0; id < 10_000; id++) {
      emitter.once(`${id} reply`, noop).emit(`${id} reply`);
      if (id % 100 === 0) most = Math.max(most, Object.keys(emitter._events).length);
    }
    assert.ok(most < 2000, `${most} names`);
    assert.deepStrictEqual([emitter.eventNames(), emitter._eventsCount], [names, names.length]);
  }
});

test('a name that comes back goes to the end', () => {
  const random = seededRandom(2);
  const noop = () => {};
  for (const pool of [['a', 'b', 'c', '7', Symbol('s')], [...'abcdefghijklmnopqrstuv'], ['a', 'b', 'id 1']]) {
    const emitter = new EventEmitter();
    const model = {};
    for (let step = 0; step < 500; step++) {
      const name = pool[Math.floor(random() * pool.length)];
      if (name in model) {
        if (random() < 0.5) emitter.off(name, noop);
        else emitter.removeAllListeners(name);
        delete model[name];
      } else {
        model[name] = emitter.on(name, noop);
      }
      assert.deepStrictEqual(emitter.eventNames(), Reflect.ownKeys(model));
    }
  }
});

test("a stream's own names come first, and keep their places until removeAllListeners", () => {
  const noop = () => {};
  const stream = new Readable().on('x', noop).on('finish', noop).on('end', noop).on('close', noop);
  assert.deepStrictEqual(stream.off('close', noop).on('close', noop).eventNames(), ['close', 'end', 'x', 'finish']);
  stream.removeAllListeners('close').on('close', noop);
  assert.deepStrictEqual(stream.off('end', noop).on('end', noop).eventNames(), ['x', 'finish', 'close', 'end']);
});

test('a nested emit is not disturbed by the removals of the outer one', () => {
  const emitter = new EventEmitter();
  const calls = [];
  emitter.once('x', () => emitter.emit('x', 'inner'));
  for (const name of ['a', 'b', 'c']) emitter.once('x', (from) => calls.push(`${name} ${from}`));
  emitter.on('x', (from) => calls.push(`d ${from}`)).emit('x', 'outer');
  assert.deepStrictEqual(calls, ['a inner', 'b inner', 'c inner', 'd inner', 'd outer']);
});

test('a stack frame carries the name of the class', () => {
  const { Socket } = require('node:net');
  for (const Class of [EventEmitter, Readable, PassThrough, Socket]) {
    let stack;
    new Class().on('x', () => ({ stack } = new Error())).emit('x');
    assert.match(stack, new RegExp(`at ${Class.name}\\.emit `));
  }
});

test('objects that share a table go on sharing it, whatever the names', () => {
  const names = ['ready', 'sha256', 'a name of more than twenty letters', Symbol('s'), ...'abcdefghijklmnopqrstuvwxyz'];
  const sharers = [
    (parent) => Object.create(parent),
    (parent) => Object.assign(Object.create(EventEmitter.prototype), parent),
    (parent) => Object.assign(new EventEmitter(), { _events: parent._events }),
  ];
  for (const share of sharers) {
    const parent = new EventEmitter();
    const child = share(parent);
    const heard = [];
    child.on('stays', () => heard.push('stays'));
    for (let id = 0; id < 2000; id++) child.once(`reply ${id}`, () => {}).emit(`reply ${id}`);
    for (const name of names) child.on(name, () => heard.push(name));
    for (const name of ['stays', ...names]) parent.emit(name);
    assert.deepStrictEqual(heard, ['stays', ...names]);
  }
});

test('emitters with the same listeners are equal, however they came by them', () => {
  const noop = () => {};
  assert.deepStrictEqual(new EventEmitter().on('x', noop).off('x', noop), new EventEmitter());
  assert.deepStrictEqual(
    new EventEmitter().on('x', noop).off('x', noop).on('x', noop),
    new EventEmitter().on('x', noop),
  );
});

test("an iterator's watermarks are its own, live properties", () => {
  const emitter = new EventEmitter();
  const marks = EventEmitter.on(emitter, 'x', { highWaterMark: 5 })[Symbol.for('nodejs.watermarkData')];
  emitter.emit('x');
  assert.deepStrictEqual({ ...marks }, { size: 1, low: 1, high: 5, isPaused: false });
});

test("an emitter's heir gains no visible symbol by listening", () => {
  const listener = () => {};
  const parent = new EventEmitter().on('a', listener).on('b', listener).off('a', listener).on('a', listener);
  assert.deepStrictEqual(Object.getOwnPropertySymbols({ ...Object.create(parent).on('c', listener) }), []);
});
