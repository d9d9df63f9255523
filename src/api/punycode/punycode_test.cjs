const assert = require('node:assert');
const { test, seededRandom } = require('../../../tests/harness.cjs');

process.noDeprecation = true;
const punycode = require('node:punycode');

test('domains convert label by label', () => {
  assert.strictEqual(punycode.toASCII('ü@bücher.test'), 'ü@xn--bcher-kva.test');
  assert.strictEqual(punycode.toUnicode('xn--bcher-kva.test'), 'bücher.test');
  assert.throws(() => punycode.decode('a-!'), RangeError);
});

test('decode undoes encode', () => {
  const random = seededRandom(3);
  const characters = [...'a-Zéß日本😀'];
  for (let round = 0; round < 500; round++) {
    const text = Array.from({ length: round % 12 }, () => characters[Math.floor(random() * characters.length)]).join(
      '',
    );
    assert.strictEqual(punycode.decode(punycode.encode(text)), text);
  }
});
