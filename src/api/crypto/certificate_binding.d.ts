import type { Binary, Data, Handle, KeyHandle } from './handles.ts';

export type CertificateHandle = Handle<'certificate'>;

export interface CertificateFields {
  subject: string | undefined;
  issuer: string | undefined;
  subjectAttributes: [string, string][];
  issuerAttributes: [string, string][];
  subjectAltName: string | undefined;
  infoAccess: string | undefined;
  validFrom: string;
  validTo: string;
  validFromMs: number;
  validToMs: number;
  serialNumber: string;
  keyUsage: string[] | undefined;
  signatureAlgorithm: string | undefined;
  signatureAlgorithmOid: string;
  ca: boolean;
}

export function readCertificate(encoded: Data): CertificateHandle;
export function writeCertificate(certificate: CertificateHandle, asPem: boolean): ArrayBuffer;
export function certificateFields(certificate: CertificateHandle): CertificateFields;
export function certificateVersion(certificate: CertificateHandle): number;
export function certificateName(
  certificate: CertificateHandle,
  ofIssuer: boolean,
): [der: ArrayBuffer, entries: [set: number, oid: string, value: string][]];
export function certificateExtensions(
  certificate: CertificateHandle,
): [oid: string, critical: boolean, value: ArrayBuffer][];
export function certificateSignature(
  certificate: CertificateHandle,
): [oid: string, parameters: ArrayBuffer | undefined, value: ArrayBuffer];
export function signedPart(certificate: CertificateHandle): ArrayBuffer;
export function certificateKey(certificate: CertificateHandle): KeyHandle;
export function isIssuedBy(certificate: CertificateHandle, issuer: CertificateHandle): boolean;
export function isSignedBy(certificate: CertificateHandle, key: KeyHandle): boolean;
export function certifies(certificate: CertificateHandle, key: KeyHandle): boolean;
export function matchName(
  certificate: CertificateHandle,
  kind: number,
  name: string,
  flags: number,
): string | undefined;
export function readPkcs12(
  encoded: Data,
  passphrase?: Data,
): { key: KeyHandle | undefined; certificate: CertificateHandle | undefined; others: CertificateHandle[] };
export function readSpkac(base64: Binary): { key: KeyHandle; challenge: ArrayBuffer; isValid: boolean } | undefined;
