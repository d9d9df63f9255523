const assert = require('node:assert');
const nodeCrypto = require('node:crypto');
const { test } = require('../../../../tests/harness.cjs');

const { subtle } = crypto;
const data = new Uint8Array(40).fill(7);
const rsa = { modulusLength: 1024, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-256' };

async function reimported(key, algorithm) {
  return subtle.importKey('jwk', await subtle.exportKey('jwk', key), algorithm, false, key.usages);
}

for (const algorithm of [
  { name: 'HMAC', hash: 'SHA-512' },
  { name: 'KMAC128', outputLength: 256 },
  { name: 'RSASSA-PKCS1-v1_5', ...rsa },
  { name: 'RSA-PSS', ...rsa, saltLength: 32 },
  { name: 'ECDSA', namedCurve: 'P-384', hash: 'SHA-384' },
  { name: 'Ed25519' },
  { name: 'ML-DSA-44', context: data },
]) {
  test(`${algorithm.name} signs, and verifies with a key that went through JWK`, async () => {
    const made = await subtle.generateKey(algorithm, true, ['sign', 'verify']);
    const signature = await subtle.sign(algorithm, made.privateKey ?? made, data);
    const key = await reimported(made.publicKey ?? made, algorithm);
    assert.ok(await subtle.verify(algorithm, key, signature, data));
    assert.ok(!(await subtle.verify(algorithm, key, signature, data.subarray(1))));
  });
}

for (const algorithm of [
  { name: 'AES-CBC', length: 192, iv: new Uint8Array(16) },
  { name: 'AES-GCM', length: 256, iv: new Uint8Array(12), additionalData: data, tagLength: 96 },
  { name: 'ChaCha20-Poly1305', iv: new Uint8Array(12) },
  { name: 'RSA-OAEP', ...rsa, label: data },
]) {
  test(`${algorithm.name} decrypts what it encrypts`, async () => {
    const made = await subtle.generateKey(algorithm, true, ['encrypt', 'decrypt']);
    const key = await reimported(made.privateKey ?? made, algorithm);
    for (const message of made.publicKey ? [data] : [data, new Uint8Array(100000)]) {
      const sealed = await subtle.encrypt(algorithm, made.publicKey ?? made, message);
      assert.deepStrictEqual(await subtle.decrypt(algorithm, key, sealed), message.buffer);
      await assert.rejects(subtle.decrypt(algorithm, key, sealed.slice(1)), { name: 'OperationError' });
    }
  });
}

test("AES-CTR's counter wraps without touching its nonce", async () => {
  const raw = Buffer.alloc(16, 1);
  const key = await subtle.importKey('raw', raw, 'AES-CTR', false, ['encrypt']);
  const counter = Buffer.alloc(16, 0xff);
  const stream = await subtle.encrypt({ name: 'AES-CTR', counter, length: 8 }, key, new Uint8Array(32));
  const blocks = Buffer.concat([counter, Buffer.alloc(15, 0xff), Buffer.of(0)]);
  assert.deepStrictEqual(Buffer.from(stream), nodeCrypto.createCipheriv('aes-128-ecb', raw, null).update(blocks));
});

test('a derived key wraps and unwraps another', async () => {
  const [alice, bob] = await Promise.all([0, 1].map(() => subtle.generateKey('X25519', false, ['deriveKey'])));
  const shared = (own, peer) =>
    subtle.deriveKey(
      { name: 'X25519', public: peer.publicKey },
      own.privateKey,
      { name: 'AES-KW', length: 128 },
      false,
      ['wrapKey', 'unwrapKey'],
    );
  const hmac = { name: 'HMAC', hash: 'SHA-1' };
  const key = await subtle.generateKey(hmac, true, ['sign']);
  const wrapped = await subtle.wrapKey('jwk', key, await shared(alice, bob), 'AES-KW');
  const unwrapped = await subtle.unwrapKey('jwk', wrapped, await shared(bob, alice), 'AES-KW', hmac, true, ['sign']);
  assert.deepStrictEqual(await subtle.exportKey('raw', unwrapped), await subtle.exportKey('raw', key));
});

test('editing what a key shows does not widen what it may do', async () => {
  const key = await subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['verify']);
  key.usages.push('sign');
  await assert.rejects(subtle.sign('HMAC', key, data), { name: 'InvalidAccessError' });
  await assert.rejects(subtle.exportKey('raw', structuredClone(key)), { name: 'InvalidAccessError' });
});

test('a loop of digests lets timers run', async () => {
  let fired = false;
  setTimeout(() => {
    fired = true;
  }, 1);
  let digests = 0;
  while (!fired && digests++ < 1e6) await subtle.digest('SHA-1', data);
  assert.ok(fired);
});
