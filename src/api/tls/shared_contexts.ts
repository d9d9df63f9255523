// A context takes longer to make than a handshake does, and most clients ask for the same one every time.
import { lazy } from '../../engine/lazy.ts';
import { type Authorities, defaultAuthorities } from './authorities.ts';
import { matches, snapshot } from './same_settings.ts';
import { type ContextOptions, contextOptionNames, createSecureContext, type SecureContext } from './secure_context.ts';

const tls = lazy(() => import('./tls.public.ts'));

const mostKept = 8;
/** These are not kept beyond the connection that was given them. As in crypto, a key with no passphrase may be. */
const secretNames = ['pfx', 'passphrase', 'ticketKeys'] as const;

interface Shared {
  settings: unknown;
  authorities: Authorities | undefined;
  context: SecureContext;
}

const recent: Shared[] = [];

function isShareable(options: ContextOptions & { isServer?: unknown }): boolean {
  const { key, isServer } = options;
  // Servers that shared a context would resume each other's sessions.
  const hasOwnKey = key && (isServer || (typeof key !== 'string' && !(key instanceof Uint8Array)));
  return !hasOwnKey && secretNames.every((name) => !options[name]);
}

/** The context for a connection that was given none. The program never sees it, so it can be shared. */
export function contextFor(options: ContextOptions): SecureContext {
  const api = tls().default;
  if (api.createSecureContext !== createSecureContext || !isShareable(options)) return api.createSecureContext(options);
  const settings = contextOptionNames.map((name) => options[name]);
  settings.push(api.DEFAULT_CIPHERS, api.DEFAULT_ECDH_CURVE, api.DEFAULT_MIN_VERSION, api.DEFAULT_MAX_VERSION);
  const authorities = options.ca ? undefined : defaultAuthorities();
  const found = recent.find((shared) => shared.authorities === authorities && matches(shared.settings, settings));
  if (found !== undefined) return found.context;
  const context = createSecureContext(options);
  if (recent.unshift({ settings: snapshot(settings), authorities, context }) > mostKept) recent.pop();
  return context;
}
