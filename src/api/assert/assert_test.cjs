const assert = require('node:assert');
const { isDeepStrictEqual, isPartialDeepStrictEqual, stripVTControlCharacters } = require('node:util');
const { crc32 } = require('node:zlib');
const { test } = require('../../../tests/harness.cjs');
const { randomValues } = require('../util/random_values.cjs');

process.env.FORCE_COLOR = '0';

function messageOf(check) {
  try {
    check();
    return 'passed';
  } catch (error) {
    return error.message;
  }
}

test('verdicts and messages on seeded values are those of Node 26', () => {
  const [first, twin, other] = [randomValues(5), randomValues(5), randomValues(6)];
  const messages = [];
  for (let round = 0; round < 200; round++) {
    const [a, b, c] = [first(2), twin(2), other(2)];
    for (const name of ['deepStrictEqual', 'deepEqual', 'partialDeepStrictEqual', 'notDeepStrictEqual']) {
      messages.push(
        messageOf(() => assert[name](a, b)),
        messageOf(() => assert[name]([a, 1, c], [b, c])),
      );
    }
  }
  assert.strictEqual(crc32(messages.join('\n')), 3987626320);
});

test('strict equality tells apart what only looks alike', () => {
  const tagged = (value) => Object.defineProperty(value, Symbol.toStringTag, { value: 'Object' });
  const pairs = [
    [{ zero: 0 }, { zero: -0 }],
    [[undefined], new Array(1)],
    [Object.assign([], { extra: 1 }), []],
    [{ [Symbol.for('a')]: 1 }, { [Symbol.for('a')]: 2 }],
    [Object.create({ a: 1 }), { a: 1 }],
    [Object.create(null), {}],
    [Buffer.from('a'), Uint8Array.of(97)],
    [new Error('a', { cause: 1 }), new Error('a', { cause: 2 })],
    [tagged(new Date(0)), tagged(new Date(1))],
    [new Set([{ a: 1 }, { a: 1 }]), new Set([{ a: 1 }, { a: 2 }])],
    [new URL('a:b'), new URL('a:c')],
  ];
  for (const [a, b] of pairs)
    assert.deepStrictEqual([isDeepStrictEqual(a, b), isDeepStrictEqual(b, a)], [false, false]);
});

test('cycles match when they close together', () => {
  const ring = (length) => {
    const links = Array.from({ length }, () => ({}));
    for (const [i, link] of links.entries()) link.next = links[(i + 1) % length];
    return links[0];
  };
  assert.deepStrictEqual(ring(3), ring(3));
  assert.notDeepStrictEqual(ring(1), ring(2));
});

test('a partial match allows extras but keeps order', () => {
  assert.ok(isPartialDeepStrictEqual({ a: [1, { b: 2, c: 3 }, 4], d: 5 }, { a: [{ b: 2 }, 4] }));
  assert.ok(!isPartialDeepStrictEqual([1, 2], [2, 1]));
});

test('ok quotes the call that failed', () => {
  const message = messageOf(() => assert.ok(')'.length === 2));
  assert.strictEqual(
    stripVTControlCharacters(message),
    "The expression evaluated to a falsy value:\n\n  assert.ok(')'.length === 2)\n",
  );
});

test('throws and rejects check classes, patterns and properties', async () => {
  const fail = () => {
    throw Object.assign(new TypeError('bad input'), { code: 'E1' });
  };
  assert.throws(fail, { name: 'TypeError', message: /input/, code: 'E1' });
  assert.match(
    messageOf(() => assert.throws(fail, RangeError)),
    /instance of "RangeError". Received "TypeError"/,
  );
  assert.match(
    messageOf(() => assert.throws(fail, { code: 'E2' })),
    /\+ {3}code: 'E1'\n- {3}code: 'E2'/,
  );
  assert.strictEqual(
    messageOf(() => assert.throws(() => {}, TypeError)),
    'Missing expected exception (TypeError).',
  );
  await assert.rejects(assert.rejects(Promise.resolve()), { message: 'Missing expected rejection.' });
});
