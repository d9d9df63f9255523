const assert = require('node:assert');
const buffer = require('node:buffer');
const { inspect } = require('node:util');
const { test, seededRandom } = require('../../../tests/harness.cjs');

const random = seededRandom(1);
const below = (limit) => Math.floor(random() * limit);
const randomBytes = (size) => Buffer.from(Array.from({ length: size }, () => below(256)));

test('any bytes survive each binary encoding, at any length and offset', () => {
  for (let round = 0; round < 300; round++) {
    const bytes = randomBytes(below(200)).subarray(below(3));
    assert.strictEqual(bytes.toString('hex'), Array.from(bytes, (b) => b.toString(16).padStart(2, '0')).join(''));
    assert.deepStrictEqual(Buffer.from(bytes.toString('hex').toUpperCase(), 'hex'), bytes);
    for (const encoding of ['latin1', 'base64', 'base64url']) {
      assert.deepStrictEqual(Buffer.from(bytes.toString(encoding), encoding), bytes);
    }
  }
});

test('text survives on the stack, in the heap and outside it', () => {
  for (const unit of ['a', 'aé', 'a€', '😀']) {
    for (const count of [1, 1500, 40_000, 1_100_000]) {
      const text = unit.repeat(count);
      for (const encoding of ['utf8', 'utf16le']) {
        const bytes = Buffer.from(text, encoding);
        assert.strictEqual(bytes.length, Buffer.byteLength(text, encoding));
        assert.ok(bytes.toString(encoding) === text);
      }
    }
  }
});

test('ill-formed text becomes replacement characters', () => {
  assert.strictEqual(Buffer.from('a\ud800b').toString('hex'), '61efbfbd62');
  assert.strictEqual(Buffer.from('61e28262ff', 'hex').toString(), 'a\ufffdb\ufffd');
  assert.strictEqual(Buffer.stringLength(Buffer.from('61e28262ff', 'hex')), 4);
});

test('base64 skips junk and ends at padding; hex ends at junk', () => {
  assert.strictEqual(Buffer.from('QU\nJ*😀D', 'base64').toString(), 'ABC');
  assert.strictEqual(Buffer.from('QQ==QQ==', 'base64').toString(), 'A');
  assert.strictEqual(Buffer.from(`${'ab'.repeat(11)}g0${'ab'.repeat(11)}`, 'hex').length, 11);
});

test('write never splits a character or passes its length', () => {
  const bytes = Buffer.alloc(6, '.');
  assert.strictEqual(bytes.write('a€€', 0, 5), 4);
  assert.strictEqual(bytes.toString(), 'a€..');
  assert.strictEqual(bytes.utf8Write('xyz', 4), 2);
  assert.strictEqual(bytes.latin1Slice(4), 'xy');
  assert.throws(() => bytes.write('a', 7), { code: 'ERR_OUT_OF_RANGE' });
});

test('pooled Buffers never overlap, and their memory cannot be taken away', () => {
  const texts = Array.from({ length: 500 }, (_, i) => `${i}é`.repeat(below(300) + 1));
  const made = texts.map((text) => Buffer.from(text));
  assert.deepStrictEqual(made.map(String), texts);
  assert.ok(made.every((bytes) => bytes.byteOffset % 8 === 0));
  assert.throws(() => made[0].buffer.transfer(), TypeError);
});

test('numbers agree with DataView', () => {
  const kinds = { Int16: 'Int16', UInt16: 'Uint16', Int32: 'Int32', UInt32: 'Uint32', Float: 'Float32' };
  Object.assign(kinds, { Double: 'Float64', BigInt64: 'BigInt64', BigUInt64: 'BigUint64' });
  for (let round = 0; round < 50; round++) {
    const bytes = randomBytes(9);
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    for (const [name, kind] of Object.entries(kinds)) {
      for (const order of ['LE', 'BE']) {
        const value = bytes[`read${name}${order}`](1);
        assert.strictEqual(value, view[`get${kind}`](1, order === 'LE'));
        const copy = Buffer.alloc(9);
        copy[`write${name}${order}`](value, 1);
        assert.strictEqual(copy[`read${name}${order}`](1), value);
      }
    }
  }
  const six = Buffer.alloc(6);
  six.writeIntBE(-(2 ** 40) - 1, 0, 6);
  assert.strictEqual(six.toString('hex'), 'feffffffffff');
  assert.throws(() => six.readDoubleLE(), { code: 'ERR_BUFFER_OUT_OF_BOUNDS' });
});

test('searches keep to their range and their units', () => {
  const bytes = Buffer.from('abcabc');
  assert.deepStrictEqual([bytes.indexOf('bc', 2), bytes.lastIndexOf('bc', 3), bytes.indexOf('bc', 2, 5)], [4, 1, -1]);
  assert.strictEqual(Buffer.from('00610061', 'hex').indexOf('a', 0, 'utf16le'), -1);
});

test('fill repeats a pattern across any length', () => {
  assert.ok(Buffer.alloc(300_001, 'abc').toString() === `${'abc'.repeat(100_000)}a`);
  assert.throws(() => Buffer.alloc(2, 'zz', 'hex'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('copy clamps to both buffers, and may overlap', () => {
  const bytes = Buffer.from('abcdef');
  assert.deepStrictEqual([bytes.copy(bytes, 2), String(bytes)], [4, 'ababcd']);
  assert.strictEqual(bytes.copy(Buffer.alloc(9), 0, Infinity, 2), 2);
});

test('concat cuts or zero-fills to the given length', () => {
  const parts = [Buffer.from('ab'), Uint8Array.of(99)];
  assert.strictEqual(Buffer.concat(parts, 1).toString(), 'a');
  assert.strictEqual(Buffer.concat(parts, 5).toString(), 'abc\0\0');
});

test('a buffer that shrinks during a call is not overrun', () => {
  const memory = new ArrayBuffer(1 << 16, { maxByteLength: 1 << 16 });
  const shrink = { valueOf: () => memory.resize(0) ?? 1 };
  assert.strictEqual(Buffer.from(memory).toString('hex', shrink), '');
});

test('atob, btoa and transcode', () => {
  assert.strictEqual(atob(' 6Q= =\n'), 'é');
  assert.strictEqual(btoa('é'), '6Q==');
  for (const bad of [() => atob('a'), () => atob('a-aa'), () => btoa('€')]) {
    assert.throws(bad, { name: 'InvalidCharacterError' });
  }
  assert.strictEqual(buffer.transcode(Buffer.from('é😀'), 'utf8', 'latin1').toString('latin1'), 'é?');
});

test('inspect shows bytes, then extra properties', () => {
  assert.strictEqual(inspect(Object.assign(Buffer.from('hi'), { n: 1 })), '<Buffer 68 69, n: 1>');
});

test('copy, compare, search and swap agree with plain arrays, short or long', () => {
  for (let round = 0; round < 3000; round++) {
    const text = Array.from({ length: 8 * below(14) }, () => 'aab'[below(3)]).join('');
    const bytes = Buffer.from(text);
    const [at, start, end] = [0, 0, 0].map(() => below(text.length + 1));

    const needle = round % 2 ? text.slice(start, end) : 'ab'.slice(below(2));
    for (const value of [needle, Buffer.from(needle), ...(needle.length === 1 ? [needle.charCodeAt(0)] : [])]) {
      assert.strictEqual(bytes.indexOf(value, at), text.indexOf(needle, at));
      assert.strictEqual(bytes.lastIndexOf(value, at), text.lastIndexOf(needle, at));
    }

    const [left, right] = [text.slice(0, start), text.slice(round % 2, end)];
    assert.strictEqual(Buffer.compare(Buffer.from(left), Buffer.from(right)), (left > right) - (left < right));

    const numbered = Buffer.from(bytes.map((_, i) => i));
    const moved = Uint8Array.from(numbered).copyWithin(at, start, end);
    numbered.subarray(start).copy(numbered, at, 0, Math.max(end - start, 0));
    assert.ok(numbered.equals(moved));

    const width = 2 << below(3);
    assert.ok(numbered[`swap${width * 8}`]().equals(moved.map((_, i) => moved[i ^ (width - 1)])));
  }
});

test('junk anywhere is skipped in base64, and ends hex', () => {
  for (let round = 0; round < 300; round++) {
    const bytes = randomBytes(1 + below(90));
    const spoilt = (text, at) => text.slice(0, at) + ['*', 'é', '€'][round % 3] + text.slice(at);
    const at = below(bytes.length);
    assert.deepStrictEqual(Buffer.from(spoilt(bytes.toString('base64'), at), 'base64'), bytes);
    assert.deepStrictEqual(Buffer.from(spoilt(bytes.toString('hex'), 2 * at), 'hex'), bytes.subarray(0, at));
  }
});

test('lone surrogates are measured as they are written, wherever they fall', () => {
  for (let round = 0; round < 2000; round++) {
    const units = Array.from({ length: below(100) }, () => ['a', 'é', '€', '\ud83d', '\ude00'][below(2 + (round % 4))]);
    const text = units.join('');
    const size = encodeURIComponent(text.toWellFormed()).replace(/%../g, '.').length;
    assert.deepStrictEqual([Buffer.byteLength(text), Buffer.alloc(size).write(text)], [size, size]);
  }
});

test('short and long inputs agree, on either side of the loops that skip C++', () => {
  for (let size = 0; size <= 72; size++) {
    const text = 'ab\r\ncd\r'.repeat(12).slice(0, size);
    const bytes = Buffer.from(text);
    for (const needle of ['\r\n', 'd\rab', 'cd\rx', 'bé', text || 'a']) {
      for (const from of [0, 3, size - 2]) {
        assert.strictEqual(bytes.indexOf(needle, Math.max(from, 0)), text.indexOf(needle, from));
      }
    }
    assert.strictEqual(Buffer.byteLength(text), size);
    assert.strictEqual(Buffer.byteLength(`${text}é`), size + 2);
    const room = Buffer.alloc(size + 2);
    assert.strictEqual(room.write(`${text}é`, 1, 'latin1'), size + 1);
    assert.strictEqual(room.toString('latin1'), `\0${text}é`);
    for (const width of [2, 4, 8].filter((each) => size % each === 0)) {
      const swapped = Buffer.from(bytes)[`swap${8 * width}`]();
      assert.deepStrictEqual(
        swapped,
        bytes.map((_, at) => bytes[at ^ (width - 1)]),
      );
    }
  }
});

test('long Latin-1 decodes alike, whether its accents are rare or dense, and whatever follows', () => {
  for (const gap of [1, 7, 31, 32, 33, 700]) {
    const text = `${'a'.repeat(gap)}é`.repeat(Math.ceil(3000 / gap));
    for (const end of ['', 'a', '€']) assert.ok(Buffer.from(text + end).toString() === text + end);
    assert.ok(Buffer.from(text).subarray(0, -1).toString() === `${text.slice(0, -1)}\ufffd`);
  }
});

test('short copies, searches and fills agree with plain loops, on both sides of each limit', () => {
  const source = Buffer.alloc(64).map((_byte, index) => index + 1);
  for (const at of [0, 255, 2 ** 14 - 1, 2 ** 14]) {
    const target = Buffer.alloc(at + 50);
    assert.strictEqual(source.copy(target, at, 23, 63), 40);
    assert.deepStrictEqual([...target.subarray(at)], [...source.subarray(23, 63), ...Array(10).fill(0)]);
  }
  for (const size of [100, 2 ** 22 - 1, 2 ** 22]) {
    const bytes = Buffer.alloc(size);
    bytes[5] = bytes[size - 1] = 255;
    assert.deepStrictEqual([bytes.indexOf(255), bytes.indexOf(-1, size - 50), bytes.indexOf(1)], [5, size - 1, -1]);
  }
  for (const text of ['ab', 'é', '€'.repeat(85), '€'.repeat(86), 'a\ud800']) {
    const pattern = Buffer.from(text);
    const expected = Buffer.alloc(600).map((_byte, at) =>
      at < 3 || at >= 590 ? 0 : pattern[(at - 3) % pattern.length],
    );
    assert.deepStrictEqual(Buffer.alloc(600).fill(text, 3, 590), expected);
  }
});

test('copy agrees with copyWithin and set at every size, whether or not the two overlap', () => {
  for (let round = 0; round < 2000; round++) {
    const source = randomBytes([40, 64, 200, 1500][below(4)]);
    const target = [source, Buffer.alloc(60), Buffer.alloc(1400)][below(3)];
    const [at, start] = [below(target.length), below(source.length)];
    const part = Uint8Array.from(source.subarray(start, start + below(source.length))).subarray(0, target.length - at);
    const expected = Uint8Array.from(target);
    expected.set(part, at);
    assert.equal(source.copy(target, at, start, start + part.length), part.length);
    assert.ok(target.equals(expected));
  }
});

test('atob of a short text agrees with the same text among spaces', () => {
  const outcome = (text) => {
    try {
      return atob(text);
    } catch (error) {
      return error.name;
    }
  };
  for (let round = 0; round < 3000; round++) {
    const text = Array.from({ length: 4 * below(3) }, () => 'AQz9+/AQz9==-_é'[below(15)]).join('');
    assert.equal(outcome(text), outcome(text + ' '.repeat(64)), text);
  }
});
