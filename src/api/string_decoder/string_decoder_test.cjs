const assert = require('node:assert');
const { StringDecoder } = require('node:string_decoder');
const { test, seededRandom } = require('../../../tests/harness.cjs');

test('however bytes are split, they decode as the whole does', () => {
  const random = seededRandom(2);
  const awkward = [0x41, 0x80, 0xbf, 0xc3, 0xe2, 0xed, 0xf0, 0x9f, 0xf8, 0xd8, 0xdc];
  for (let round = 0; round < 500; round++) {
    const bytes = Buffer.from(Array.from({ length: 16 }, () => awkward[Math.floor(random() * awkward.length)]));
    for (const encoding of ['utf8', 'utf16le', 'base64', 'base64url', 'hex', 'latin1']) {
      const decoder = new StringDecoder(encoding);
      let text = '';
      for (let at = 0; at < bytes.length; ) text += decoder.write(bytes.subarray(at, (at += Math.floor(random() * 5))));
      assert.strictEqual(text + decoder.end(), bytes.toString(encoding));
    }
  }
});

test('a character is given whole, once its last byte arrives', () => {
  for (const encoding of ['utf8', 'utf16le']) {
    const decoder = new StringDecoder(encoding);
    const bytes = Buffer.from('😀', encoding);
    const pieces = [bytes.subarray(0, 2), bytes.subarray(2, 3), bytes.subarray(3)].map((piece) => decoder.write(piece));
    assert.deepStrictEqual(pieces, ['', '', '😀']);
  }
});

test('it can be inherited from without class syntax', () => {
  const decoder = Object.create(StringDecoder.prototype);
  StringDecoder.call(decoder, 'UCS-2');
  assert.deepStrictEqual([decoder.encoding, decoder.end(Buffer.of(97, 0))], ['utf16le', 'a']);
});
