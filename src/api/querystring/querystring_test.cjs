const assert = require('node:assert');
const querystring = require('node:querystring');
const { test } = require('../../../tests/harness.cjs');

test('parse gathers repeats and survives bad escapes', () => {
  const query = querystring.parse('a=1&&a=b+c&%zz&__proto__=%C3%A9%ff');
  assert.deepStrictEqual(Object.entries(query), [
    ['a', ['1', 'b c']],
    ['%zz', ''],
    ['__proto__', 'é\ufffd'],
  ]);
});

test('parse takes separators, a limit and a decoder', () => {
  const options = { maxKeys: 2, decodeURIComponent: (text) => text.toUpperCase() };
  assert.deepStrictEqual({ ...querystring.parse('a:=x;;b:=y;;c:=z', ';;', ':=', options) }, { A: 'X', B: 'Y' });
});

test('stringify writes primitives only', () => {
  assert.strictEqual(
    querystring.stringify({ a: [1n, true], b: [], c: {}, 'd e': '€' }),
    'a=1&a=true&c=&d%20e=%E2%82%AC',
  );
  assert.throws(() => querystring.stringify({ a: '\ud800' }), { code: 'ERR_INVALID_URI' });
});
