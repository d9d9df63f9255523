// X509Certificate, and the PKCS #12 bundles that carry some.
import { invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { cloneMethod, inspectCustom } from '../../engine/symbols.ts';
import { validateBoolean, validateObject, validateString } from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { type InspectDepth, showFields } from '../events/web_interface.ts';
import { toBuffer, toData, viewOrTextTypes } from './bytes.ts';
import {
  type CertificateFields,
  type CertificateHandle,
  certificateExtensions,
  certificateFields,
  certificateKey,
  certificateName,
  certificateSignature,
  certificateVersion,
  certifies,
  isIssuedBy,
  isSignedBy,
  matchName,
  readCertificate,
  readPkcs12,
  signedPart,
  writeCertificate,
} from './certificate_binding.js';
import type { KeyHandle } from './handles.ts';
import { handleOf, isKeyObject, type KeyObject, PrivateKeyObject, PublicKeyObject, typeOf } from './key_object.ts';
import { fingerprintOf, toLegacyObject } from './legacy_certificate.ts';

// NameKind in certificate.h.
const HOST = 0;
const EMAIL = 1;
const IP = 2;

/** OpenSSL's X509_CHECK_FLAG_ bits: for each option, its default and the bit for the opposite. */
const subjectFlags = new Map<unknown, number>([
  ['default', 0],
  ['always', 0x1],
  ['never', 0x20],
]);
const wildcardFlags = [
  ['wildcards', true, 0x2],
  ['partialWildcards', true, 0x4],
  ['multiLabelWildcards', false, 0x8],
  ['singleLabelSubdomains', false, 0x10],
] as const;

function matchFlags(given: unknown = {}): number {
  validateObject(given, 'options');
  const options = given as Record<string, unknown>;
  const { subject = 'default' } = options;
  validateString(subject, 'options.subject');
  let flags = 0;
  for (const [name, usual, bit] of wildcardFlags) {
    const { [name]: value = usual } = options;
    validateBoolean(value, `options.${name}`);
    if (value !== usual) flags |= bit;
  }
  const subjectFlag = subjectFlags.get(subject);
  if (subjectFlag === undefined) throw invalidArgValue('options.subject', subject);
  return flags | subjectFlag;
}

function keyArgument(key: unknown, type: string): KeyHandle {
  if (!isKeyObject(key)) throw invalidArgType('pkey', 'KeyObject', key);
  if (typeOf(key) !== type) throw invalidArgValue('pkey', key);
  return handleOf(key);
}

const shownFields = [
  'subject',
  'subjectAltName',
  'issuer',
  'infoAccess',
  'validFrom',
  'validTo',
  'validFromDate',
  'validToDate',
  'fingerprint',
  'fingerprint256',
  'fingerprint512',
  'keyUsage',
  'serialNumber',
  'signatureAlgorithm',
  'signatureAlgorithmOid',
] as const;

function structuredName(handle: CertificateHandle, ofIssuer: boolean): object {
  const [der, entries] = certificateName(handle, ofIssuer);
  const sets = [...Map.groupBy(entries, ([set]) => set).values()];
  return { raw: toBuffer(der), rdns: sets.map((set) => set.map(([, oid, value]) => ({ oid, value }))) };
}

/** What wrapCertificate hands to the constructor. */
class Parsed {
  declare readonly handle: CertificateHandle;
  declare readonly issuer: X509Certificate | undefined;
}

export function wrapCertificate(handle: CertificateHandle, issuer?: X509Certificate): X509Certificate {
  return new X509Certificate(Object.assign(new Parsed(), { handle, issuer }));
}

export class X509Certificate {
  readonly #handle: CertificateHandle;
  readonly #issuer: X509Certificate | undefined;
  #read: CertificateFields | undefined;
  #publicKey: KeyObject | undefined;

  constructor(buffer: unknown) {
    if (buffer instanceof Parsed) {
      this.#handle = buffer.handle;
      this.#issuer = buffer.issuer;
    } else if (typeof buffer === 'string' || ArrayBuffer.isView(buffer)) {
      this.#handle = readCertificate(buffer);
    } else {
      throw invalidArgType('buffer', viewOrTextTypes, buffer);
    }
  }

  get #fields(): CertificateFields {
    this.#read ??= certificateFields(this.#handle);
    return this.#read;
  }

  get subject(): string | undefined {
    return this.#fields.subject;
  }

  get subjectAltName(): string | undefined {
    return this.#fields.subjectAltName;
  }

  get issuer(): string | undefined {
    return this.#fields.issuer;
  }

  get infoAccess(): string | undefined {
    return this.#fields.infoAccess;
  }

  get validFrom(): string {
    return this.#fields.validFrom;
  }

  get validTo(): string {
    return this.#fields.validTo;
  }

  get keyUsage(): string[] | undefined {
    return this.#fields.keyUsage;
  }

  get serialNumber(): string {
    return this.#fields.serialNumber;
  }

  get signatureAlgorithm(): string | undefined {
    return this.#fields.signatureAlgorithm;
  }

  get signatureAlgorithmOid(): string {
    return this.#fields.signatureAlgorithmOid;
  }

  get ca(): boolean {
    return this.#fields.ca;
  }

  get issuerCertificate(): X509Certificate | undefined {
    return this.#issuer;
  }

  get validFromDate(): Date {
    return new Date(this.#fields.validFromMs);
  }

  get validToDate(): Date {
    return new Date(this.#fields.validToMs);
  }

  get fingerprint(): string {
    return fingerprintOf(this.#handle, 'sha1');
  }

  get fingerprint256(): string {
    return fingerprintOf(this.#handle, 'sha256');
  }

  get fingerprint512(): string {
    return fingerprintOf(this.#handle, 'sha512');
  }

  get raw(): Buffer {
    return toBuffer(writeCertificate(this.#handle, false));
  }

  get version(): number {
    return certificateVersion(this.#handle);
  }

  get subjectName(): object {
    return structuredName(this.#handle, false);
  }

  get issuerName(): object {
    return structuredName(this.#handle, true);
  }

  get extensions(): object[] {
    return certificateExtensions(this.#handle).map(([oid, critical, value]) => ({
      oid,
      critical,
      value: toBuffer(value),
    }));
  }

  get tbs(): Buffer {
    return toBuffer(signedPart(this.#handle));
  }

  get signature(): object {
    const [oid, parameters, value] = certificateSignature(this.#handle);
    return {
      algorithm: parameters === undefined ? { oid } : { oid, parameters: toBuffer(parameters) },
      value: toBuffer(value),
    };
  }

  get publicKey(): KeyObject {
    this.#publicKey ??= new PublicKeyObject(certificateKey(this.#handle));
    return this.#publicKey;
  }

  toString(): string {
    return toBuffer(writeCertificate(this.#handle, true)).toString('latin1');
  }

  toJSON(): string {
    return this.toString();
  }

  checkHost(name: unknown, options?: unknown): string | undefined {
    validateString(name, 'name');
    return matchName(this.#handle, HOST, name, matchFlags(options));
  }

  checkEmail(email: unknown, options?: unknown): string | undefined {
    validateString(email, 'email');
    return matchName(this.#handle, EMAIL, email, matchFlags(options));
  }

  checkIP(ip: unknown, options?: unknown): string | undefined {
    validateString(ip, 'ip');
    return matchName(this.#handle, IP, ip, matchFlags(options));
  }

  checkIssued(other: unknown): boolean {
    if (typeof other !== 'object' || other === null || !(#handle in other)) {
      throw invalidArgType('otherCert', 'X509Certificate', other);
    }
    return isIssuedBy(this.#handle, other.#handle);
  }

  checkPrivateKey(key: unknown): boolean {
    return certifies(this.#handle, keyArgument(key, 'private'));
  }

  verify(key: unknown): boolean {
    return isSignedBy(this.#handle, keyArgument(key, 'public'));
  }

  toLegacyObject(): object {
    return toLegacyObject(this.#handle);
  }

  [cloneMethod](): X509Certificate {
    return wrapCertificate(this.#handle);
  }

  [inspectCustom](depth: number, options: InspectDepth): string {
    return showFields(this, Object.fromEntries(shownFields.map((name) => [name, this[name]])), depth, options);
  }
}

export function parsePKCS12(bundle: unknown, options: unknown = {}): object {
  const encoded = toData(bundle, 'bundle');
  validateObject(options, 'options');
  const { passphrase = '' } = options as { passphrase?: unknown };
  const { key, certificate, others } = readPkcs12(encoded, toData(passphrase, 'options.passphrase'));
  return {
    privateKey: key === undefined ? null : new PrivateKeyObject(key),
    certificate: certificate === undefined ? null : wrapCertificate(certificate),
    additionalCertificates: others.map((other) => wrapCertificate(other)),
  };
}
