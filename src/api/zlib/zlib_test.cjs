const assert = require('node:assert');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { test, seededRandom } = require('../../../tests/harness.cjs');

const { constants } = zlib;
const random = seededRandom(3);
const pairs = {
  Gzip: 'Gunzip',
  Deflate: 'Inflate',
  DeflateRaw: 'InflateRaw',
  BrotliCompress: 'BrotliDecompress',
  ZstdCompress: 'ZstdDecompress',
};
const verb = (name) => name[0].toLowerCase() + name.slice(1);

/** `letters` sets how well it compresses: 256 is not at all. */
function sample(size, letters = 12) {
  const bytes = Buffer.allocUnsafe(size);
  for (let i = 0; i < size; i++) bytes[i] = random() * letters;
  return bytes;
}

async function streamed(name, input, pieceSize, options) {
  const pieces = [];
  for (let at = 0; at < input.length; at += pieceSize) pieces.push(input.subarray(at, at + pieceSize));
  return Buffer.concat(await Readable.from(pieces).pipe(zlib[`create${name}`](options)).toArray());
}

const forms = {
  sync: async (name, input, options) => zlib[`${verb(name)}Sync`](input, options),
  callback: (name, input, options) => promisify(zlib[verb(name)])(input, options),
  stream: (name, input, options) => streamed(name, input, Math.ceil(input.length / 23), options),
};

test('every form reads what every form writes', async () => {
  const quick = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } };
  for (const input of [sample(0), sample(5), sample(3000), sample(200_000), Buffer.alloc(600_000)]) {
    for (const [compressor, decompressor] of Object.entries(pairs)) {
      for (const write of Object.values(forms)) {
        const packed = await write(compressor, input, compressor === 'BrotliCompress' ? quick : undefined);
        for (const read of Object.values(forms)) assert.ok((await read(decompressor, packed)).equals(input));
      }
    }
  }
});

test('a large input, compressed in pieces, is one stream and as small as a whole one', async () => {
  for (const [level, letters] of [
    [1, 30],
    [2, 256],
    [3, 70],
    [6, 100],
    [9, 200],
  ]) {
    const input = sample(2_500_000 + level, letters);
    const packed = zlib.deflateRawSync(input, { level });
    assert.ok(zlib.inflateRawSync(packed, { rejectGarbageAfterEnd: true }).equals(input));
    assert.ok(packed.length < 1.03 * (await streamed('DeflateRaw', input, 1 << 20, { level })).length);
    assert.ok(packed.equals(await promisify(zlib.deflateRaw)(input, { level })));
  }
});

test('a deflate stream is sound wherever it is cut, flushed or retuned', async () => {
  const source = Buffer.concat(Array(30).fill(sample(30_000, 40)));
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const { Z_BLOCK, Z_FULL_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH } = constants;
  for (let round = 0; round < 40; round++) {
    const name = pick('Gzip', 'Deflate', 'DeflateRaw');
    const stream = zlib[`create${name}`]({ level: pick(1, 6), chunkSize: pick(64, 16384), memLevel: pick(1, 8) });
    const output = [];
    stream.on('data', (chunk) => output.push(chunk));
    const unpacked = (options) => zlib[`${verb(pairs[name])}Sync`](Buffer.concat(output), options);
    const written = [];
    for (let writes = pick(0, 1, 3, 5); writes > 0; writes--) {
      written.push(source.subarray(0, pick(0, 1, 200, 70_000, 262_144, 524_288, 900_000)));
      stream.write(written.at(-1));
      const kind = random() < 0.25 ? pick(Z_BLOCK, Z_FULL_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH) : undefined;
      if (kind !== undefined) await new Promise((done) => stream.flush(kind, done));
      if (kind !== undefined && kind !== Z_BLOCK) {
        assert.ok(unpacked({ finishFlush: Z_SYNC_FLUSH }).equals(Buffer.concat(written)));
      }
      if (random() < 0.1) await new Promise((done) => stream.params(pick(0, 3), pick(0, constants.Z_RLE), done));
    }
    await once(stream.end(), 'end');
    assert.ok(unpacked({ rejectGarbageAfterEnd: true }).equals(Buffer.concat(written)));
  }
});

test('a deflate stream can be reset or destroyed while its pieces are being compressed', async () => {
  const input = sample(700_000);
  const [reset, destroyed] = [zlib.createGzip().resume(), zlib.createGzip().resume()];
  await Promise.all([reset, destroyed].map((stream) => new Promise((done) => stream.write(input, done))));
  destroyed.destroy();
  reset.reset();
  assert.strictEqual(String(zlib.gunzipSync(Buffer.concat(await reset.end('afresh').toArray()))), 'afresh');
});

test('a Zstandard job leaves none of its settings to the next', () => {
  const input = sample(3000);
  const plain = zlib.zstdCompressSync(input);
  const params = { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_compressionLevel]: 7 };
  const primed = zlib.zstdCompressSync(input, { params, dictionary: input, pledgedSrcSize: input.length });
  assert.deepStrictEqual(zlib.zstdCompressSync(input), plain);
  assert.deepStrictEqual(zlib.zstdDecompressSync(primed, { dictionary: input }), input);
  assert.throws(() => zlib.zstdDecompressSync(primed));
  assert.deepStrictEqual(zlib.zstdDecompressSync(plain), input);
});

test('truncated input is an error in every form', async () => {
  for (const [compressor, decompressor] of Object.entries(pairs)) {
    const cut = (await forms.sync(compressor, sample(2000))).subarray(0, -3);
    for (const read of Object.values(forms)) await assert.rejects(read(decompressor, cut), { code: 'Z_BUF_ERROR' });
  }
});

test('damaged gzip never gives wrong data', () => {
  const input = sample(2000);
  const packed = zlib.gzipSync(input);
  for (let round = 0; round < 500; round++) {
    const damaged = Buffer.from(packed);
    damaged[Math.floor(random() * damaged.length)] ^= 1 << (round % 8);
    let output = input;
    try {
      output = zlib.gunzipSync(damaged);
    } catch (error) {
      assert.match(error.code, /^Z_(DATA|BUF)_ERROR$/);
    }
    assert.ok(output.equals(input));
  }
});

test('gzip members and Zstandard frames are joined, wherever the chunks end', async () => {
  for (const name of ['Gzip', 'ZstdCompress']) {
    const joined = Buffer.concat([await forms.sync(name, 'one '), await forms.sync(name, 'two'), Buffer.alloc(3)]);
    assert.strictEqual(String(await forms.sync(pairs[name], joined)), 'one two');
    assert.strictEqual(String(await streamed(pairs[name], joined, 1)), 'one two');
    for (const read of Object.values(forms)) {
      const strict = read(pairs[name], joined, { rejectGarbageAfterEnd: true });
      await assert.rejects(strict, { code: 'ERR_TRAILING_JUNK_AFTER_STREAM_END' });
    }
  }
});

test('maxOutputLength allows exactly that much', async () => {
  for (const [compressor, decompressor] of Object.entries(pairs)) {
    const packed = await forms.sync(compressor, Buffer.alloc(100_000));
    for (const read of [forms.sync, forms.callback]) {
      assert.strictEqual((await read(decompressor, packed, { maxOutputLength: 100_000 })).length, 100_000);
      await assert.rejects(read(decompressor, packed, { maxOutputLength: 99_999 }), { code: 'ERR_BUFFER_TOO_LARGE' });
    }
  }
});

test('a stream that nobody reads holds little of a huge output', async () => {
  const gunzip = zlib.createGunzip();
  gunzip.end(zlib.gzipSync(Buffer.alloc(20e6)));
  await once(gunzip, 'readable');
  await sleep(20);
  assert.ok(gunzip.readableLength <= 2 * gunzip.readableHighWaterMark);
  let total = 0;
  for await (const chunk of gunzip) total += chunk.length;
  assert.strictEqual(total, 20e6);
});

test('a dictionary is needed to read what it helped to write', async () => {
  const dictionary = sample(500, 200);
  for (const name of ['Deflate', 'DeflateRaw', 'BrotliCompress', 'ZstdCompress']) {
    const packed = await forms.sync(name, dictionary, { dictionary });
    assert.ok(packed.length < 50);
    assert.ok((await forms.stream(pairs[name], packed, { dictionary })).equals(dictionary));
    await assert.rejects(forms.sync(pairs[name], packed));
  }
});

test('params takes effect among queued writes', async () => {
  const deflate = zlib.createDeflate();
  const output = deflate.toArray();
  deflate.write(Buffer.alloc(5000));
  await new Promise((done) => deflate.params(0, constants.Z_DEFAULT_STRATEGY, done));
  deflate.end(Buffer.alloc(5000));
  const packed = Buffer.concat(await output);
  assert.ok(packed.length > 5000 && packed.length < 5100);
  assert.deepStrictEqual(zlib.inflateSync(packed), Buffer.alloc(10_000));
});

test('the undocumented synchronous interface that packages use', () => {
  const gzip = zlib.createGzip();
  const handle = gzip._handle;
  handle.close = () => {};
  const first = Buffer.from(gzip._processChunk(Buffer.from('ab'), constants.Z_NO_FLUSH));
  gzip._handle = handle;
  const packed = Buffer.concat([first, gzip._processChunk(Buffer.from('cd'), constants.Z_FINISH)]);

  const gunzip = zlib.createGunzip();
  const output = Buffer.alloc(10);
  gunzip._handle.writeSync(constants.Z_FINISH, packed, 0, packed.length, output, 1, 9);
  assert.deepStrictEqual([output.toString('latin1', 1, 5), ...gunzip._writeState], ['abcd', 5, 0]);
});

test('checksums continue from an earlier value', () => {
  assert.strictEqual(zlib.crc32('56789', zlib.crc32('', zlib.crc32('1234'))), 0xcbf43926);
  assert.strictEqual(zlib.crc32c('123456789'), 0xe3069283);
  assert.strictEqual(zlib.crc32c('56789', zlib.crc32c('1234')), 0xe3069283);
});

test('a burst of short jobs gives each its own answer', async () => {
  const texts = Array.from({ length: 40 }, (_, i) =>
    require('node:crypto')
      .randomBytes(1000 + i)
      .toString('hex'),
  );
  const packed = await Promise.all(texts.map((text) => promisify(zlib.gzip)(text)));
  assert.deepStrictEqual(
    packed,
    texts.map((text) => zlib.gzipSync(text)),
  );
  packed[5] = packed[5].subarray(0, -1);
  const unpacked = await Promise.allSettled(packed.map((bytes) => promisify(zlib.gunzip)(bytes)));
  assert.deepStrictEqual(
    unpacked.map(({ value, reason }) => reason?.code ?? String(value)),
    texts.with(5, 'Z_BUF_ERROR'),
  );
});

test('zlib data that other bytes follow tells where it ended', () => {
  const packed = zlib.deflateSync('an object of a pack, '.repeat(50));
  const pack = Buffer.concat([packed, packed]);
  const { buffer, engine } = zlib.inflateSync(pack, { info: true });
  assert.deepStrictEqual([buffer.length, engine.bytesWritten], [1050, packed.length]);
  assert.throws(() => zlib.inflateSync(pack, { rejectGarbageAfterEnd: true }), {
    code: 'ERR_TRAILING_JUNK_AFTER_STREAM_END',
  });
});

test('level 9 says so in its header, and writes no more than the default level', () => {
  for (const size of [20_000, 700_000]) {
    const input = Buffer.from(Array.from({ length: size / 10 }, (_, i) => `item ${(i * i) % 9973}`).join());
    const packed = zlib.gzipSync(input, { level: 9 });
    assert.equal(packed[8], 2);
    assert.ok(packed.length <= zlib.gzipSync(input).length);
    assert.ok(zlib.gunzipSync(packed).equals(input));
  }
});

test("handles made from a stream's handle work packet by packet, as ssh2 uses them", () => {
  const { DEFLATE, INFLATE, Z_PARTIAL_FLUSH } = zlib.constants;
  const Handle = zlib.createInflate()._handle.constructor;
  const codes = [];
  const coder = (mode) => {
    const [handle, state] = [new Handle(mode), new Uint32Array(2)];
    handle.onerror = (_message, _errno, code) => codes.push(code);
    handle.init(15, -1, 8, 0, state, () => {}, undefined);
    return (input) => {
      const room = Buffer.alloc(1000);
      handle.writeSync(Z_PARTIAL_FLUSH, input, 0, input.length, room, 0, room.length);
      return room.subarray(0, room.length - state[0]);
    };
  };
  const [pack, unpack] = [coder(DEFLATE), coder(INFLATE)];
  for (const packet of ['one', 'two '.repeat(99), 'one']) assert.equal(`${unpack(pack(Buffer.from(packet)))}`, packet);
  coder(INFLATE)(Buffer.from('not deflated'));
  assert.deepEqual(codes, ['Z_DATA_ERROR']);
});
