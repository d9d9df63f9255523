const assert = require('node:assert');
const crypto = require('node:crypto');
const { test } = require('../../../tests/harness.cjs');

const hex = (digits) => Buffer.from(digits, 'hex');

test('AES gives the vector of FIPS 197', () => {
  const cipher = crypto.createCipheriv('aes-128-ecb', hex('000102030405060708090a0b0c0d0e0f'), null);
  assert.strictEqual(
    cipher.update('00112233445566778899aabbccddeeff', 'hex', 'hex'),
    '69c4e0d86a7b0430d8cdb78070b4c55a',
  );
});

test('text survives being split anywhere', () => {
  const [key, iv, text] = [Buffer.alloc(32, 1), Buffer.alloc(16, 2), 'zoë 😀'.repeat(9)];
  const cipher = crypto.createCipheriv('aes-256-ctr', key, iv);
  const sealed = [...text].map((letter) => cipher.update(letter, 'utf8', 'base64')).join('') + cipher.final('base64');
  const decipher = crypto.createDecipheriv('aes-256-ctr', key, iv);
  const pieces = [...Buffer.from(sealed, 'base64')].map((byte) => decipher.update(Buffer.of(byte), undefined, 'utf8'));
  assert.strictEqual(pieces.join('') + decipher.final('utf8'), text);
});

for (const name of ['aes-256-gcm', 'aes-256-ccm', 'aes-256-ocb', 'chacha20-poly1305']) {
  const setup = [name, Buffer.alloc(32, 1), Buffer.alloc(12, 2), { authTagLength: 16 }];
  for (const message of ['', 'attack at dawn']) {
    test(`${name} authenticates ${message.length} bytes`, () => {
      const options = { plaintextLength: message.length };
      const cipher = crypto.createCipheriv(...setup).setAAD(Buffer.from('header'), options);
      const sealed = Buffer.concat([cipher.update(message), cipher.final()]);
      const open = (header, tag) => {
        const decipher = crypto
          .createDecipheriv(...setup)
          .setAuthTag(tag)
          .setAAD(Buffer.from(header), options);
        return decipher.update(sealed, undefined, 'utf8') + decipher.final('utf8');
      };
      assert.strictEqual(open('header', cipher.getAuthTag()), message);
      assert.throws(() => open('edited', cipher.getAuthTag()), /unable to authenticate/);
      assert.throws(() => open('header', Buffer.alloc(16)), /unable to authenticate/);
      assert.throws(() => open('header', cipher.getAuthTag().subarray(0, 4)), { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
    });
  }
}

test('a message without its tag is not accepted', () => {
  const decipher = crypto.createDecipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12));
  assert.throws(() => decipher.final(), /unable to authenticate/);
});

test("OpenSSL's errors carry their code, library and reason", () => {
  const decipher = crypto.createDecipheriv('aes-128-cbc', Buffer.alloc(16), Buffer.alloc(16));
  decipher.update(Buffer.alloc(16));
  assert.throws(() => decipher.final(), {
    code: 'ERR_OSSL_BAD_DECRYPT',
    library: 'Provider routines',
    reason: 'bad decrypt',
  });
});

test('every cipher that is listed can be set up from its description', () => {
  for (const name of crypto.getCiphers()) {
    const { keyLength, ivLength = 0, mode } = crypto.getCipherInfo(name);
    const options = ['ccm', 'ocb'].includes(mode) ? { authTagLength: 16 } : {};
    const cipher = crypto.createCipheriv(name, crypto.randomBytes(keyLength), crypto.randomBytes(ivLength), options);
    assert.ok(cipher.update(Buffer.alloc(32)).length >= 16, name);
  }
});

test('a message owes nothing to those before it, finished or not', async () => {
  const { subtle } = crypto;
  for (let round = 0; round < 90; round++) {
    const [name, web, ivSize] = [
      ['aes-256-gcm', 'AES-GCM', round % 7 === 0 ? 20 : 12],
      ['aes-256-cbc', 'AES-CBC', 16],
      ['chacha20-poly1305', 'ChaCha20-Poly1305', 12],
    ][round % 3];
    const [key, iv, text] = [32, ivSize, round * 3].map((size) => Buffer.alloc(size, round));
    const additionalData = Buffer.alloc(round % 5, 1);
    const webKey = await subtle.importKey('raw-secret', key, web, false, ['encrypt']);
    const expected = Buffer.from(await subtle.encrypt({ name: web, iv, additionalData }, webKey, text));
    const isAead = web !== 'AES-CBC';
    const begin = (create) => (isAead ? create(name, key, iv).setAAD(additionalData) : create(name, key, iv));

    if (round % 4 === 0) begin(crypto.createCipheriv).setAutoPadding(false).final();
    if (round % 5 === 0) assert.throws(() => begin(crypto.createDecipheriv).final());
    const cipher = begin(crypto.createCipheriv);
    const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
    const decipher = begin(crypto.createDecipheriv);
    // The decipher has taken over the cipher's context by now.
    assert.throws(() => cipher.update(text), /unsupported state/);
    assert.throws(() => cipher.final(), { code: 'ERR_CRYPTO_INVALID_STATE' });
    assert.deepStrictEqual(isAead ? Buffer.concat([sealed, cipher.getAuthTag()]) : sealed, expected);
    if (isAead) decipher.setAuthTag(cipher.getAuthTag());
    assert.deepStrictEqual(Buffer.concat([decipher.update(sealed), decipher.final()]), text);
  }
});

test('modes that take their message whole refuse a second piece, and no piece at all', () => {
  const key = Buffer.from('0123456789abcdefghijklmnopqrstuv');
  for (const [name, ivLength] of [
    ['aes-128-xts', 16],
    ['aes256-wrap', 8],
  ]) {
    const start = () => crypto.createCipheriv(name, key, Buffer.alloc(ivLength));
    const cipher = start();
    cipher.update(key);
    assert.throws(() => cipher.update(key), { message: 'Trying to add data in unsupported state' });
    assert.equal(cipher.final().length, 0);
    assert.throws(() => start().final(), { message: 'Unsupported state' });
  }
});

test('an empty update after the message changes nothing in CCM', () => {
  const seal = (...pieces) => {
    const cipher = crypto.createCipheriv('aes-128-ccm', Buffer.alloc(16), Buffer.alloc(12), { authTagLength: 8 });
    return Buffer.concat([...pieces.map((piece) => cipher.update(piece)), cipher.final(), cipher.getAuthTag()]);
  };
  assert.deepStrictEqual(seal('abc', ''), seal('abc'));
});
