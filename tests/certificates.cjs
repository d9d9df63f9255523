// Certificates for tests, made afresh on each run so that none can expire and no private key is committed.
const { generateKeyPairSync, sign } = require('node:crypto');

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const sequence = (...parts) => der(0x30, ...parts);
const oid = (hex) => der(0x06, Buffer.from(hex, 'hex'));
const ecdsaWithSha256 = sequence(oid('2a8648ce3d040302'));
const nameOf = (commonName) => sequence(der(0x31, sequence(oid('550403'), der(0x0c, commonName))));
const timestamp = (days) => new Date(Date.now() + days * 864e5).toISOString().replace(/\D|\.\d+/g, '');
const inDays = (days) => der(0x17, `${timestamp(days).slice(2, 14)}Z`);
const extension = (id, value) => sequence(oid(id), der(0x04, value));
const altName = (host) => (/^[\d.]+$/.test(host) ? der(0x87, host.split('.').map(Number)) : der(0x82, host));
const signed = (body, key) => sequence(body, ecdsaWithSha256, der(0x03, [0], sign('sha256', body, key)));
const pem = (label, bytes) =>
  `-----BEGIN ${label}-----\n${bytes.toString('base64').replace(/.{1,64}/g, '$&\n')}-----END ${label}-----\n`;

let lastSerial = 0x100;

/** Gives { key, cert } as PEM. Without an issuer it is self-signed, and without hosts it is an authority. */
function certify(name, { issuer, hosts, days = 1, rsa = false } = {}) {
  const { publicKey, privateKey } = rsa
    ? generateKeyPairSync('rsa', { modulusLength: 2048 })
    : generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const serial = der(0x02, [++lastSerial >> 8, lastSerial & 0xff]);
  const own = { name, serial, key: privateKey.export({ type: 'pkcs8', format: 'pem' }) };
  const signer = issuer ?? own;
  const purpose = hosts
    ? extension('551d11', sequence(...hosts.map(altName)))
    : extension('551d13', sequence(der(0x01, [0xff])));
  const body = sequence(
    der(0xa0, der(0x02, [2])),
    serial,
    ecdsaWithSha256,
    nameOf(signer.name),
    sequence(inDays(-2), inDays(days)),
    nameOf(name),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(purpose)),
  );
  return { ...own, cert: pem('CERTIFICATE', signed(body, signer.key)) };
}

/** A revocation list, as PEM. */
function revoke(issuer, ...revoked) {
  const entries = sequence(...revoked.map(({ serial }) => sequence(serial, inDays(-1))));
  const body = sequence(ecdsaWithSha256, nameOf(issuer.name), inDays(-1), inDays(1), entries);
  return pem('X509 CRL', signed(body, issuer.key));
}

/** An OCSP response that only says "try later". */
const busyResponse = sequence(der(0x0a, [3]));

/** An authority, and the options of a server on loopback that it vouches for. */
function loopbackCredentials(options = {}) {
  const authority = certify('test authority');
  const server = certify('server', { issuer: authority, hosts: ['localhost', '127.0.0.1'], ...options });
  return { authority, server, ca: authority.cert, credentials: { key: server.key, cert: server.cert } };
}

module.exports = { busyResponse, certify, loopbackCredentials, revoke };
