const assert = require('node:assert');
const { X509Certificate } = require('node:crypto');
const { test } = require('../../../tests/harness.cjs');

const pem = `-----BEGIN CERTIFICATE-----
MIIBPjCB8aADAgECAgEKMAUGAytlcDAXMRUwEwYDVQQDDAxleGFtcGxlLnRlc3Qw
HhcNMjAwMTAxMDAwMDAwWhcNMzAwMTAxMDAwMDAwWjAXMRUwEwYDVQQDDAxleGFt
cGxlLnRlc3QwKjAFBgMrZXADIQBxx/ioAupWT9LZmOT28dqQwDFRCIldosIaK61i
mAu/eKNiMGAwPwYDVR0RBDgwNoIOKi5leGFtcGxlLnRlc3SCEmEudGVzdCwgRE5T
OmIudGVzdIcQAAAAAAAAAAAAAAAAAAAAATAdBgNVHQ4EFgQUhWmOA3Ag1JAWrd1V
kjrCJvq0f5cwBQYDK2VwA0EAMazmUeZwxzIwPvh1Kkzdqs1cZu51yS2/kCJu7CAE
6TZyAsIgnwooD1cQmNCBh6isReUJAfJAoiIuhCyvmH4BCA==
-----END CERTIFICATE-----
`;
const certificate = new X509Certificate(pem);

test('fields are read from PEM, with either line end, and from DER', () => {
  for (const source of [pem.replaceAll('\n', '\r\n'), certificate.raw]) {
    const { subject, serialNumber, validToDate } = new X509Certificate(source);
    assert.deepStrictEqual([subject, serialNumber, validToDate], ['CN=example.test', '0A', new Date('2030-01-01')]);
  }
  assert.strictEqual(String(certificate), pem);
  assert.strictEqual(certificate.toLegacyObject().subject.CN, 'example.test');
  assert.throws(() => new X509Certificate('junk'), { code: 'ERR_OSSL_PEM_NO_START_LINE' });
});

test('one name cannot pass for two', () => {
  const expected = 'DNS:*.example.test, DNS:"a.test\\u002c DNS:b.test", IP Address:0:0:0:0:0:0:0:1';
  assert.strictEqual(certificate.subjectAltName, expected);
  assert.strictEqual(certificate.checkHost('b.test'), undefined);
});

test('names are matched', () => {
  assert.strictEqual(certificate.checkHost('www.example.test'), '*.example.test');
  assert.strictEqual(certificate.checkHost('www.example.test', { wildcards: false }), undefined);
  assert.strictEqual(certificate.checkIP('::1'), '::1');
});

test('an edited certificate fails its signature', () => {
  const edited = Buffer.from(certificate.raw);
  edited[edited.indexOf('example')] ^= 1;
  assert.ok(certificate.verify(certificate.publicKey));
  assert.ok(!new X509Certificate(edited).verify(certificate.publicKey));
});

test('the encoded parts are those that were signed', () => {
  const { version, subjectName, issuerName, extensions, tbs, signature, publicKey } = new X509Certificate(pem);
  assert.equal(version, 3);
  assert.deepStrictEqual(subjectName.rdns, [[{ oid: '2.5.4.3', value: 'example.test' }]]);
  assert.deepStrictEqual(signature.algorithm, { oid: '1.3.101.112' });
  assert.ok(require('node:crypto').verify(null, tbs, publicKey, signature.value));
  assert.deepStrictEqual([extensions[0].oid, extensions[0].critical], ['2.5.29.17', false]);
  for (const part of [issuerName.raw, ...extensions.map(({ value }) => value)]) assert.ok(tbs.includes(part));
});
