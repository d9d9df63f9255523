// A connection's certificates, in the shapes that TLSSocket gives them.
import { lazy } from '../../engine/lazy.ts';
import { type CertificateHandle, certificateFields, isIssuedBy } from '../crypto/certificate_binding.js';
import type { X509Certificate } from '../crypto/x509.ts';
import type { NativeStream } from '../net/connection_binding.js';
import type { Identified } from './identity.ts';
import { ownCertificate, peerChain, trustedIssuer } from './layer_binding.js';

const legacy = lazy(() => import('../crypto/legacy_certificate.ts'));
const x509 = lazy(() => import('../crypto/x509.ts'));

export type Described = Identified & { issuerCertificate?: Described };

// Authorities may have signed each other in a ring.
const longestChain = 16;

function describe(certificate: CertificateHandle | undefined): Described {
  return certificate === undefined ? {} : legacy().toLegacyObject(certificate);
}

export function describeOwn(layer: NativeStream): Described {
  return describe(ownCertificate(layer));
}

/** With issuers, each links to its own: one that the peer sent or else a trusted one. A root links to itself. */
export function describePeer(layer: NativeStream, withIssuers: boolean): Described {
  let sent = peerChain(layer);
  let subject = sent.shift();
  const first = describe(subject);
  let last = first;
  for (let links = 0; withIssuers && subject !== undefined && links < longestChain; links++) {
    const current = subject;
    subject = sent.find((issuer) => isIssuedBy(current, issuer));
    sent = sent.filter((issuer) => issuer !== subject);
    if (isIssuedBy(current, current)) {
      last.issuerCertificate = last;
      break;
    }
    subject ??= trustedIssuer(layer, current);
    if (subject !== undefined) last = last.issuerCertificate = describe(subject);
  }
  return first;
}

/** Only what the usual check of a host name reads, which is far cheaper than the whole. */
export function peerNames(layer: NativeStream): Identified {
  const [certificate] = peerChain(layer);
  if (certificate === undefined) return {};
  const { subjectAttributes, subjectAltName } = certificateFields(certificate);
  const CN = subjectAttributes.filter(([name]) => name === 'CN').map(([, value]) => value);
  return { subject: { CN }, subjectaltname: subjectAltName };
}

function wrapChain(chain: CertificateHandle[]): X509Certificate | undefined {
  return chain.reduceRight<X509Certificate | undefined>(
    (issuer, certificate) => x509().wrapCertificate(certificate, issuer),
    undefined,
  );
}

export function wrapOwn(layer: NativeStream): X509Certificate | undefined {
  const certificate = ownCertificate(layer);
  return certificate && wrapChain([certificate]);
}

export function wrapPeer(layer: NativeStream): X509Certificate | undefined {
  return wrapChain(peerChain(layer));
}
