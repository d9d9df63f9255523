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
