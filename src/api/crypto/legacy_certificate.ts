// A certificate as the plain object that X509Certificate's toLegacyObject() and TLS sockets give.
import { bytesToBigInt, toBuffer } from './bytes.ts';
import { type CertificateHandle, certificateFields, certificateKey, writeCertificate } from './certificate_binding.js';
import type { KeyHandle } from './handles.ts';
import { hash } from './hash.ts';
import { keyBits, keyNumber, keyOctets, writePublicKey } from './key_binding.js';
import { structures } from './key_encoding.ts';
import { curveOf, kindOf } from './key_kinds.ts';

const nistNames: Record<string, string> = {
  prime192v1: 'P-192',
  secp224r1: 'P-224',
  prime256v1: 'P-256',
  secp384r1: 'P-384',
  secp521r1: 'P-521',
};

export function fingerprintOf(certificate: CertificateHandle, digest: string): string {
  const digits = hash(digest, toBuffer(writeCertificate(certificate, false))) as string;
  return digits.toUpperCase().replace(/..(?!$)/g, '$&:');
}

/** A repeated attribute becomes an array. */
function attributesObject(attributes: [string, string][]): object {
  const object: Record<string, string | string[]> = Object.create(null);
  for (const [name, value] of attributes) object[name] = name in object ? [object[name] ?? [], value].flat() : value;
  return object;
}

function infoAccessObject(text: string): object {
  const object: Record<string, string[]> = Object.create(null);
  for (const [, name = '', value = ''] of text.matchAll(/^([^\n:]*):([^\n]*)$/gm)) {
    object[name] ??= [];
    object[name].push(value.startsWith('"') ? JSON.parse(value) : value);
  }
  return object;
}

function keyFacts(key: KeyHandle) {
  const digits = (name: string) =>
    bytesToBigInt(keyNumber(key, name, 0) as ArrayBuffer)
      .toString(16)
      .toUpperCase();
  const kind = kindOf(key);
  if (kind === 'rsa' || kind === 'rsa-pss') {
    const pubkey = toBuffer(writePublicKey(key, structures.spki, false));
    return { modulus: digits('n'), exponent: `0x${digits('e')}`, pubkey, bits: keyBits(key) };
  }
  if (kind !== 'ec') return {};
  const asn1Curve = curveOf(key);
  const pubkey = toBuffer(keyOctets(key, 'pub') as ArrayBuffer);
  return { pubkey, bits: keyBits(key), asn1Curve, nistCurve: nistNames[asn1Curve ?? ''] };
}

function readableKeyFacts(certificate: CertificateHandle): ReturnType<typeof keyFacts> {
  try {
    return keyFacts(certificateKey(certificate));
  } catch {
    return {}; // the rest of a certificate is of use even if OpenSSL does not know its kind of key
  }
}

export function toLegacyObject(certificate: CertificateHandle): Record<string, unknown> {
  const fields = certificateFields(certificate);
  const { modulus, exponent, pubkey, bits, asn1Curve, nistCurve } = readableKeyFacts(certificate);
  return {
    subject: attributesObject(fields.subjectAttributes),
    issuer: attributesObject(fields.issuerAttributes),
    subjectaltname: fields.subjectAltName,
    infoAccess: fields.infoAccess === undefined ? undefined : infoAccessObject(fields.infoAccess),
    ca: fields.ca,
    modulus,
    exponent,
    pubkey,
    bits,
    valid_from: fields.validFrom,
    valid_to: fields.validTo,
    fingerprint: fingerprintOf(certificate, 'sha1'),
    fingerprint256: fingerprintOf(certificate, 'sha256'),
    fingerprint512: fingerprintOf(certificate, 'sha512'),
    ext_key_usage: fields.keyUsage,
    serialNumber: fields.serialNumber,
    raw: toBuffer(writeCertificate(certificate, false)),
    asn1Curve,
    nistCurve,
  };
}
