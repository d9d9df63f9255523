// From an import's specifier to a URL. Paths, packages and "#names" go straight to C++, so that URL is loaded only for
// a specifier that has a scheme or a query.
import { type CodedError, codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { builtinNameOf, builtinsFor, isBuiltinUrl } from './builtin_modules.ts';
import { isRelative } from './commonjs_resolve.ts';
import { pathOfUrl, urlOfPath } from './locations.ts';
import { resolveImportPath } from './module_resolver_binding.js';
import { emitResolverWarnings, PRESERVE_SYMLINKS, WILL_LOAD } from './resolver_calls.ts';
import { settings } from './settings.ts';

const urls = lazy(() => import('../url/url.ts'));
const messages = lazy(() => import('./esm_errors.ts'));

/** A module's URL, with its path if it is a file. */
export interface Place {
  readonly url: string;
  readonly path: string | undefined;
  /** The file's text, if resolving it read that too. */
  readonly source?: string;
}

export function placeAt(url: string): Place {
  return { url, path: pathOfUrl(url) };
}

export function placeOfFile(path: string): Place {
  return { url: urlOfPath(path), path };
}

export interface ResolveSettings {
  /** Joined by NUL. */
  conditions?: string;
  /** import.meta.resolve() answers for files that do not exist. */
  mayBeMissing?: boolean;
  preserveSymlinks?: boolean;
  willLoad?: boolean;
}

const defaults: ResolveSettings = Object.create(null);
const hasScheme = /^[\0- ]*[a-z][a-z\d+.-]*:/i;

function resolveFile(reference: string, specifier: string, importer: string, options: ResolveSettings): Place {
  const { conditions = settings().importConditions, preserveSymlinks = settings().preserveSymlinks } = options;
  const flags = (preserveSymlinks ? PRESERVE_SYMLINKS : 0) | (options.willLoad ? WILL_LOAD : 0);
  let target: ReturnType<typeof resolveImportPath>;
  try {
    target = resolveImportPath(reference, importer, conditions, flags, builtinsFor(reference));
  } catch (error) {
    const failure = error as CodedError;
    if (failure.code === 'ERR_MODULE_NOT_FOUND') messages().suggestRequireTarget(failure, specifier, importer);
    throw error;
  } finally {
    emitResolverWarnings();
  }
  const { 0: path, 1: suffix, 2: kind, 3: source } = target;
  if (path[0] !== '/') return { url: path, path: undefined };
  const url = suffix === '' ? urlOfPath(path) : withSuffix(urlOfPath(path), suffix);
  if (kind === 1 || options.mayBeMissing) return { url, path, source };
  throw messages().notImportable({ url, path, isDirectory: kind === 2, specifier, importer });
}

function withSuffix(base: string, suffix: string): string {
  const { search, hash } = new (urls().URL)(base + suffix);
  return base + search + hash;
}

function resolveAsUrl(specifier: string, parent: Place, options: ResolveSettings): Place {
  const { URL } = urls();
  const url = URL.parse(specifier, hasScheme.test(specifier) ? undefined : parent.url);
  if (url === null) throw unresolvable(specifier, parent);
  if (url.protocol !== 'file:') return { url: url.href, path: undefined };
  if (url.host !== '') pathOfUrl(url.href); // throws ERR_INVALID_FILE_URL_HOST
  return resolveFile(url.pathname + url.search + url.hash, specifier, parent.path ?? parent.url, options);
}

function unresolvable(specifier: string, parent: Place): Error {
  const reason = 'Invalid relative URL or base scheme is not hierarchical.';
  const message = `Failed to resolve module specifier "${specifier}" from "${parent.url}": ${reason}`;
  return codedError(TypeError, 'ERR_UNSUPPORTED_RESOLVE_REQUEST', message);
}

/** What happens when no hook steps in. */
export function resolveByDefault(specifier: string, parent: Place, options = defaults): Place {
  if (specifier[0] === '/' || isRelative(specifier)) {
    if (parent.path === undefined || specifier.startsWith('//')) return resolveAsUrl(specifier, parent, options);
    return resolveFile(specifier, specifier, parent.path, options);
  }
  if (isBuiltinUrl(specifier)) return { url: specifier, path: undefined };
  if (builtinNameOf(specifier) !== undefined) return { url: `node:${specifier}`, path: undefined };
  if (specifier.startsWith('file:///')) {
    return resolveFile(specifier.slice('file://'.length), specifier, parent.path ?? parent.url, options);
  }
  if (hasScheme.test(specifier)) return resolveAsUrl(specifier, parent, options);
  if (parent.path === undefined) throw unresolvable(specifier, parent);
  return resolveFile(specifier, specifier, parent.path, options);
}
