// The TLS half of the name under which an agent pools sockets and keeps sessions. Requests that differ in whom they
// trust or who they are must never share either, so such values go in with their type and length.
import { Buffer } from '../buffer/buffer.ts';
import type { ClientOptions } from '../tls/connect.ts';

const identities = new WeakMap<object, number>();
let lastIdentity = 0;

const list = (items: string[]): string => `a${items.length}${items.map((item) => `:${item.length}:${item}`).join('')}`;

function exact(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (Array.isArray(value)) return list(value.map(exact));
  if (ArrayBuffer.isView(value)) {
    return `v${value.byteLength}:${Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64')}`;
  }
  if (typeof value !== 'object' && typeof value !== 'function') {
    const text = String(value);
    return `${(typeof value)[0]}${text.length}:${text}`;
  }
  if (!identities.has(value)) identities.set(value, ++lastIdentity);
  return `o${identities.get(value)}`;
}

/** A key or a bundle, or an array of them in which each may have a passphrase of its own. */
function sealed(value: unknown, passphrase: unknown): string {
  if (!value) return '';
  if (!Array.isArray(value)) return `${exact(value)}:${exact(passphrase)}`;
  return list(value.map((item) => `${exact(item?.pem ?? item?.buf ?? item)}:${exact(item?.passphrase ?? passphrase)}`));
}

export function tlsPoolName(options: ClientOptions): string {
  const { passphrase, servername, sigalgs } = options;
  return [
    '',
    exact(options.ca),
    exact(options.cert),
    options.clientCertEngine,
    options.ciphers,
    sealed(options.key, passphrase),
    sealed(options.pfx, passphrase),
    options.rejectUnauthorized,
    servername === options.host ? '' : servername,
    options.minVersion,
    options.maxVersion,
    options.secureProtocol,
    exact(options.crl),
    options.honorCipherOrder,
    options.ecdhCurve,
    options.dhparam,
    options.secureOptions,
    options.sessionIdContext,
    sigalgs && JSON.stringify(sigalgs),
    options.privateKeyIdentifier,
    options.privateKeyEngine,
    exact(options.secureContext),
    exact(options.allowPartialTrustChain),
    exact(options.ALPNProtocols),
    exact(options.certificateCompression),
    exact(options.minDHSize),
    exact(options.pskCallback),
    exact(options.requestOCSP),
    exact(options.session),
  ].join(':');
}
