const assert = require('node:assert');
const { mock } = require('node:test');
const timers = require('node:timers/promises');
const { test } = require('../../../tests/harness.cjs');

test('a mock function records calls and follows its script', () => {
  const fn = mock.fn(
    () => 'original',
    () => 'mocked',
    { times: 2 },
  );
  fn.mock.mockImplementationOnce(() => 'once');
  assert.deepStrictEqual([fn(1), fn(2), fn(3)], ['once', 'mocked', 'original']);
  assert.deepStrictEqual(
    fn.mock.calls.map((call) => call.arguments),
    [[1], [2], [3]],
  );
});

test('methods, getters and properties are put back', () => {
  const object = {
    size: 1,
    read: () => 1,
    get computed() {
      return 1;
    },
  };
  const observe = () => [object.size, object.read(), object.computed];
  mock.method(object, 'read', () => 2);
  mock.getter(object, 'computed', () => 2);
  const { mock: size } = mock.property(object, 'size', 2);
  assert.deepStrictEqual([observe(), size.accessCount()], [[2, 2, 2], 1]);
  mock.reset();
  assert.deepStrictEqual(observe(), [1, 1, 1]);
});

test('mock timers fire in order when time is moved', async () => {
  const realSetTimeout = setTimeout;
  const fired = [];
  mock.timers.enable({ now: 1000 });
  setTimeout(() => fired.push('late'), 25);
  setInterval(() => fired.push('tick'), 10);
  clearTimeout(setTimeout(() => fired.push('cleared'), 1));
  const slept = timers.setTimeout(30, 'awake');
  mock.timers.tick(30);
  const now = [Date.now(), new Date().toISOString()];
  mock.timers.reset();
  assert.deepStrictEqual(
    [fired, now, await slept],
    [['tick', 'tick', 'late', 'tick'], [1030, '1970-01-01T00:00:01.030Z'], 'awake'],
  );
  assert.strictEqual(setTimeout, realSetTimeout);
});
