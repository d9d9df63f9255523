// layer.h, engine.h and facts.h describe these.
import type { CertificateHandle } from '../crypto/certificate_binding.js';
import type { NativeStream as Layer } from '../net/connection_binding.js';
import type { ContextHandle } from './tls_context_binding.js';

export interface CipherFacts {
  name: string;
  standardName: string;
  version: string;
}
export interface EphemeralKeyFacts {
  type: string | undefined;
  name: string | undefined;
  size: number | undefined;
}

export function newLayer(
  context: ContextHandle,
  isServer: boolean,
  onNotice: (notice: number, first: never, second: never) => void,
): Layer;
export function attach(layer: Layer, transport: Layer, head: Uint8Array): void;
export function start(layer: Layer): void;
export function pause(layer: Layer): void;
export function resume(layer: Layer): void;
export function acceptPeer(layer: Layer): void;
export function renegotiate(layer: Layer): void;
/** A protocol's name, or a shared key and its identity. */
export function answer(layer: Layer, name: string, key?: ArrayBufferView): void;
export function setInterests(layer: Layer, interests: number): void;
export function setVerification(layer: Layer, requestsCertificate: boolean, requiresCertificate: boolean): void;
export function setProtocols(layer: Layer, protocols: Uint8Array): void;
export function setIdentity(layer: Layer, context: ContextHandle): void;
export function setSession(layer: Layer, session: ArrayBufferView, host: string | undefined): void;
export function labelSession(layer: Layer, host: string, isVerified: boolean): void;
export function isSessionVerifiedFor(layer: Layer, host: string): boolean;
export function staple(layer: Layer, response: ArrayBufferView): void;
export function setServerName(layer: Layer, name: string): void;
export function setIdentityHint(layer: Layer, hint: string): void;
export function setFragmentSize(layer: Layer, size: number): boolean;
export function trace(layer: Layer): void;
export function verificationFailure(layer: Layer): [code: string, reason: string] | undefined;
export function ownCertificate(layer: Layer): CertificateHandle | undefined;
export function ownIssuer(layer: Layer): CertificateHandle | undefined;
export function peerChain(layer: Layer): CertificateHandle[];
export function trustedIssuer(layer: Layer, certificate: CertificateHandle): CertificateHandle | undefined;
export function protocolVersion(layer: Layer): string;
export function cipher(layer: Layer): CipherFacts | undefined;
export function ephemeralKey(layer: Layer): EphemeralKeyFacts;
export function sharedSignatureAlgorithms(layer: Layer): string[];
export function serverName(layer: Layer): string | undefined;
export function applicationProtocol(layer: Layer): string;
export function isStatusRequested(layer: Layer): boolean;
export function isSessionReused(layer: Layer): boolean;
export function finishedMessage(layer: Layer, ofPeer: boolean): ArrayBuffer;
export function currentSession(layer: Layer): ArrayBuffer;
export function sessionTicket(layer: Layer): ArrayBuffer;
export function exportKeyingMaterial(layer: Layer, size: number, label: string, context?: ArrayBufferView): ArrayBuffer;
