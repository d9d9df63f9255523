// node:tls. Programs change its defaults and replace its functions, so the rest of this folder reads them from here.
import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import { hasFlag } from '../../engine/options.ts';

const authorities = lazy(() => import('./authorities.ts'));
const ciphers = lazy(() => import('./ciphers.ts'));
const clients = lazy(() => import('./connect.ts'));
const contexts = lazy(() => import('./secure_context.ts'));
const cryptoConstants = lazy(() => import('../crypto/constants.ts'));
const identities = lazy(() => import('./identity.ts'));
const protocols = lazy(() => import('./protocol_list.ts'));
const servers = lazy(() => import('./server.ts'));
const sockets = lazy(() => import('./socket.ts'));

/** The first of `versions` that has its flag, so the most permissive wins. */
function flaggedVersion(bound: 'min' | 'max', versions: string[], usual: string): string {
  const version = versions.find((number) => hasFlag(`--tls-${bound}-v${number}`)) ?? usual;
  return `TLSv${version.replace('.0', '')}`;
}

const tls = defineLazy(
  {
    CLIENT_RENEG_LIMIT: 3,
    CLIENT_RENEG_WINDOW: 600,
    DEFAULT_ECDH_CURVE: 'auto',
    get rootCertificates(): readonly string[] {
      return authorities().getCACertificates('bundled');
    },
  },
  {
    DEFAULT_CIPHERS: (): string => cryptoConstants().constants.defaultCipherList,
    DEFAULT_MIN_VERSION: () => flaggedVersion('min', ['1.0', '1.1', '1.2', '1.3'], '1.2'),
    DEFAULT_MAX_VERSION: () => flaggedVersion('max', ['1.3', '1.2'], '1.3'),
    ...exportsOf(ciphers, 'getCiphers', 'getCertificateCompressionAlgorithms'),
    ...exportsOf(authorities, 'getCACertificates', 'setDefaultCACertificates'),
    ...exportsOf(protocols, 'convertALPNProtocols'),
    ...exportsOf(identities, 'checkServerIdentity'),
    ...exportsOf(contexts, 'createSecureContext', 'SecureContext'),
    ...exportsOf(sockets, 'TLSSocket'),
    ...exportsOf(servers, 'Server', 'createServer'),
    ...exportsOf(clients, 'connect'),
  },
);

export default tls;
