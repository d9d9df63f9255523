const assert = require('node:assert');
const crypto = require('node:crypto');
const { promisify } = require('node:util');
const { test } = require('../../../tests/harness.cjs');

const message = Buffer.from('message');
const pairs = {
  rsa: crypto.generateKeyPairSync('rsa', { modulusLength: 1024 }),
  ec: crypto.generateKeyPairSync('ec', { namedCurve: 'P-521' }),
  ed25519: crypto.generateKeyPairSync('ed25519'),
  'ml-dsa-44': crypto.generateKeyPairSync('ml-dsa-44'),
};

for (const [kind, { publicKey, privateKey }] of Object.entries(pairs)) {
  test(`a ${kind} key survives every encoding`, () => {
    const sealed = { cipher: 'aes-128-cbc', passphrase: 'pass' };
    for (const how of [
      { format: 'jwk' },
      { format: 'pem', type: 'pkcs8' },
      { format: 'der', type: 'pkcs8', ...sealed },
    ]) {
      const input = { key: privateKey.export(how), ...how };
      assert.ok(crypto.createPrivateKey(input).equals(privateKey));
      assert.ok(crypto.createPublicKey(input).equals(publicKey));
    }
    assert.strictEqual(
      crypto.createPublicKey(publicKey.export({ format: 'pem', type: 'spki' })).asymmetricKeyType,
      kind,
    );
    assert.ok(structuredClone(privateKey).equals(privateKey));
  });

  test(`a ${kind} signature holds only for its message`, async () => {
    const signature = await promisify(crypto.sign)(null, message, privateKey);
    assert.ok(crypto.verify(null, message, publicKey, signature));
    assert.ok(!crypto.verify(null, Buffer.from('massage'), publicKey, signature));
    assert.ok(!(await promisify(crypto.verify)(null, message, publicKey, Buffer.alloc(0))));
  });
}

test('a public key derived from a private one gives nothing private away', () => {
  const derived = crypto.createPublicKey(pairs.rsa.privateKey);
  assert.deepStrictEqual(Object.keys(derived.export({ format: 'jwk' })), ['kty', 'n', 'e']);
  assert.throws(() => crypto.sign(null, message, derived), { code: 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE' });
});

test('a JWK whose point is off its curve is refused', () => {
  const jwk = pairs.ec.publicKey.export({ format: 'jwk' });
  assert.throws(() => crypto.createPublicKey({ key: { ...jwk, y: jwk.x }, format: 'jwk' }), {
    code: 'ERR_CRYPTO_INVALID_JWK',
  });
});

test('streamed and one-shot signatures agree, in either encoding', () => {
  const dsaEncoding = 'ieee-p1363';
  const signature = crypto.createSign('sha256').update(message).sign({ key: pairs.ec.privateKey, dsaEncoding });
  assert.strictEqual(signature.length, 132);
  assert.ok(crypto.verify('sha256', message, { key: pairs.ec.publicKey, dsaEncoding }, signature));
});

test('OAEP binds its label', () => {
  const sealed = crypto.publicEncrypt({ key: pairs.rsa.publicKey, oaepLabel: 'a' }, message);
  assert.deepStrictEqual(crypto.privateDecrypt({ key: pairs.rsa.privateKey, oaepLabel: 'a' }, sealed), message);
  assert.throws(() => crypto.privateDecrypt(pairs.rsa.privateKey, sealed), {
    code: 'ERR_OSSL_RSA_OAEP_DECODING_ERROR',
  });
});

test('both sides of each exchange reach one secret', () => {
  for (const make of [() => crypto.createECDH('prime256v1'), () => crypto.getDiffieHellman('modp14')]) {
    const [alice, bob] = [make(), make()];
    const [fromAlice, fromBob] = [alice.generateKeys(), bob.generateKeys()];
    assert.deepStrictEqual(alice.computeSecret(fromBob), bob.computeSecret(fromAlice));
    assert.throws(() => alice.computeSecret(Buffer.of(1)), { code: /^ERR_CRYPTO_/ });
  }
  const { publicKey, privateKey } = crypto.generateKeyPairSync('ml-kem-768');
  const { sharedKey, ciphertext } = crypto.encapsulate(publicKey);
  assert.deepStrictEqual(crypto.decapsulate(privateKey, ciphertext), sharedKey);
});

test('primes are found and recognised', () => {
  assert.strictEqual(crypto.generatePrimeSync(64, { add: 12n, rem: 11n, bigint: true }) % 12n, 11n);
  assert.ok(crypto.checkPrimeSync(2n ** 127n - 1n));
  assert.ok(!crypto.checkPrimeSync(561n));
});

test('a search that could never find a prime is refused', () => {
  assert.throws(() => crypto.generatePrimeSync(64, { add: 12n, rem: 9n }), { code: 'ERR_OUT_OF_RANGE' });
});

test('a key that was read before answers only for the same bytes, asked for in the same way', () => {
  const many = Array.from({ length: 40 }, () => crypto.generateKeyPairSync('ed25519'));
  const room = Buffer.alloc(48);
  for (const { privateKey } of [...many, ...many.toReversed()]) {
    privateKey.export({ format: 'der', type: 'pkcs8' }).copy(room);
    assert.ok(crypto.createPrivateKey({ key: room, format: 'der', type: 'pkcs8' }).equals(privateKey));
  }
  assert.throws(() => crypto.createPrivateKey(room));

  const { publicKey, privateKey } = many[0];
  const pem = publicKey.export({ format: 'pem', type: 'spki' });
  crypto.createPublicKey(pem);
  assert.throws(() => crypto.createPrivateKey(pem));
  const sealed = privateKey.export({ format: 'pem', type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'right' });
  crypto.createPrivateKey({ key: sealed, passphrase: 'right' });
  assert.throws(() => crypto.createPrivateKey({ key: sealed, passphrase: 'wrong' }));
  assert.throws(() => crypto.createPrivateKey(sealed));
});

test("one signature's settings never carry over to the next with that key", () => {
  const { publicKey, privateKey } = crypto.generateKeyPairSync('rsa', { modulusLength: 1024 });
  const pss = crypto.constants.RSA_PKCS1_PSS_PADDING;
  const settings = ['sha1', 'sha256'].flatMap((digest) =>
    [{}, { padding: pss, saltLength: 8 }, { padding: pss, saltLength: 20 }].map((options) => ({ digest, options })),
  );
  const message = Buffer.from('claims');
  for (const made of [...settings, ...settings]) {
    const signature = crypto.sign(made.digest, message, { key: privateKey, ...made.options });
    const verifies = (digest, options) => crypto.verify(digest, message, { key: publicKey, ...options }, signature);
    for (const asked of settings) assert.strictEqual(verifies(asked.digest, asked.options), asked === made);
  }
  // With no length given, any salt will do, whatever the last one was.
  for (const saltLength of [8, 20, 0]) {
    const signature = crypto.sign('sha256', message, { key: privateKey, padding: pss, saltLength });
    assert.ok(crypto.createVerify('sha256').update(message).verify({ key: publicKey, padding: pss }, signature));
  }
});

test('PKCS #8 is read under the name of another structure', () => {
  const key = pairs.rsa.privateKey.export({ format: 'der', type: 'pkcs8' });
  assert.ok(crypto.createPrivateKey({ key, format: 'der', type: 'sec1' }).equals(pairs.rsa.privateKey));
});

test('a private key is loaded from a URL', () => {
  const fs = require('node:fs');
  const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/key-`);
  const key = require('node:url').pathToFileURL(`${folder}/key.pem`);
  const { privateKey } = pairs.ec;
  try {
    fs.writeFileSync(key, privateKey.export({ format: 'pem', type: 'pkcs8' }));
    assert.ok(crypto.createPrivateKey(key).equals(privateKey));
    const lookalike = { href: key.href, protocol: key.protocol };
    for (const given of [lookalike, { key: lookalike }]) {
      assert.throws(() => crypto.createPrivateKey(given), { code: 'ERR_INVALID_ARG_TYPE' });
      assert.throws(() => crypto.sign('sha256', message, given), { code: 'ERR_INVALID_ARG_TYPE' });
    }
    assert.throws(() => crypto.createPrivateKey(new URL(`${key}%00.txt`)), { code: 'ERR_INVALID_ARG_VALUE' });
    fs.writeFileSync(key, privateKey.export({ format: 'pem', type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'é' }));
    assert.ok(crypto.createPrivateKey({ key, passphrase: 'é' }).equals(privateKey));
    assert.throws(() => crypto.createPrivateKey(key), Error);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
});

test("an error lists the rest of OpenSSL's queue, newest first", () => {
  assert.throws(
    () => crypto.createPublicKey({ key: Buffer.alloc(9, 48), format: 'der', type: 'spki' }),
    ({ opensslErrorStack: [last, earlier] }) => /nested asn1 error/.test(last) && /bad object header/.test(earlier),
  );
});
