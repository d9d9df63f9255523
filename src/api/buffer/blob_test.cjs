const assert = require('node:assert');
const { resolveObjectURL } = require('node:buffer');
const { test } = require('../../../tests/harness.cjs');

test('a Blob copies its sources, and slices across them', async () => {
  const bytes = Buffer.from('cd');
  const blob = new Blob(['ab', bytes, new Blob(['ef']), 7], { type: 'Text/Plain' });
  bytes.fill(0);
  assert.deepStrictEqual([blob.size, blob.type, await blob.text()], [7, 'text/plain', 'abcdef7']);
  for (let start = -8; start < 9; start++) {
    for (let end = -8; end < 9; end++) {
      assert.strictEqual(await blob.slice(start, end).text(), 'abcdef7'.slice(start, end));
    }
  }
});

test('reading a Blob leaves it whole', async () => {
  const blob = new Blob(['ab', 'cd']);
  (await blob.bytes()).fill(0);
  for (let round = 0; round < 2; round++) {
    assert.strictEqual(Buffer.concat(await Array.fromAsync(blob.stream())).toString(), 'abcd');
  }
});

test('textStream joins a character that two parts split', async () => {
  const blob = new Blob([Uint8Array.of(0xe2), Uint8Array.of(0x82, 0xac)]);
  assert.strictEqual((await Array.fromAsync(blob.textStream())).join(''), '€');
});

test('a File has a name and a date', () => {
  const file = new File(['x'], 'a.txt', { lastModified: 5 });
  assert.deepStrictEqual([file.name, file.lastModified, file.size, `${file}`], ['a.txt', 5, 1, '[object File]']);
  assert.throws(() => new File([]), { code: 'ERR_MISSING_ARGS' });
});

test('an object URL resolves until it is revoked', async () => {
  const url = URL.createObjectURL(new Blob(['kept']));
  assert.strictEqual(await resolveObjectURL(url).text(), 'kept');
  URL.revokeObjectURL(url);
  assert.strictEqual(resolveObjectURL(url), undefined);
});
