// url.resolve(): the reference resolution of RFC 3986, section 5.2, over the fields of url.parse().
import { isSlashed, type UrlFields, updatePath } from './legacy_parse.ts';

/** In a relative path, a '..' with nothing to remove stays if `keepsParents`. */
function removeDotSegments(path: string, rooted: boolean, keepsParents: boolean): string {
  const segments = path.split('/');
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (keepsParents && !rooted) kept.push(segment);
  }
  if (rooted && kept[0] !== '') kept.unshift('');
  const joined = kept.join('/');
  const isDirectory = kept.length > 0 && (rooted || segments.length > 1) && /^\.{0,2}$/.test(segments.at(-1) ?? '');
  return isDirectory && !joined.endsWith('/') ? `${joined}/` : joined;
}

function mergePaths(base: string, reference: string): string {
  return reference.startsWith('/') ? reference : base.slice(0, base.lastIndexOf('/') + 1) + reference;
}

function takeAuthority(url: UrlFields, { auth, host, hostname, port }: UrlFields): void {
  Object.assign(url, { auth, host, hostname, port });
}

function takeQuery(url: UrlFields, { search, query }: UrlFields): void {
  Object.assign(url, { search, query });
}

function switchProtocol(url: UrlFields, reference: UrlFields): void {
  const { slashes } = url;
  Object.assign(url, reference);
  if (!isSlashed(reference.protocol)) return;
  url.slashes = slashes || reference.slashes;
  if (reference.host || reference.protocol === 'file:') {
    url.host ??= '';
    return;
  }
  // 'http:a/b' has no base to be relative to, so its first segment is the host.
  const [host = '', ...segments] = (reference.pathname ?? '').replace(/^\/+/, '').split('/');
  Object.assign(url, { host, hostname: host, pathname: `/${segments.join('/')}` });
}

/** In a protocol such as mailto:, what parses as a host is the first segment of the path. */
function resolveWithHostInPath(url: UrlFields, reference: UrlFields): void {
  const target = `${reference.host ?? ''}${reference.pathname ?? ''}`;
  const base = `${url.host ?? ''}${url.pathname ?? ''}`;
  if (target !== '' || reference.search !== null) takeQuery(url, reference);
  if (target === '') return;
  // The base's credentials must not pass to another host.
  if (reference.auth || (reference.host && reference.host !== url.host)) url.auth = reference.auth;
  const rooted = target.startsWith('/') || (base.startsWith('/') && !reference.slashes);
  const path = removeDotSegments(mergePaths(reference.host ? '' : base, target), rooted, false);
  const [first = '', ...segments] = path.split('/');
  const at = first.indexOf('@');
  if (at > 0) url.auth = first.slice(0, at);
  const host = at > 0 ? first.slice(at + 1) : first;
  Object.assign(url, {
    host,
    hostname: host,
    port: null,
    pathname: segments.length > 0 ? `/${segments.join('/')}` : null,
  });
}

function resolveHierarchical(url: UrlFields, reference: UrlFields): void {
  const hasAuthority = reference.host !== null;
  if (hasAuthority) {
    const auth = reference.auth || (reference.host === url.host ? url.auth : null);
    takeAuthority(url, { ...reference, auth });
  }
  if (hasAuthority || reference.pathname !== null || reference.search !== null) takeQuery(url, reference);
  const base = url.pathname ?? '';
  const path = reference.pathname === null ? base : mergePaths(hasAuthority ? '' : base, reference.pathname);
  if (path !== '' && (reference.pathname !== null || reference.search === null)) {
    url.pathname =
      removeDotSegments(path, Boolean(url.host) || base.startsWith('/') || path.startsWith('/'), true) || null;
  }
  url.slashes ||= reference.slashes;
}

/** Turns `url`, a copy of the base, into the target. The caller formats `href`. */
export function resolveInto(url: UrlFields, reference: UrlFields): void {
  url.hash = reference.hash;
  if (reference.href === '') return;
  if (reference.slashes && !reference.protocol) {
    Object.assign(url, reference, { protocol: url.protocol });
    if (isSlashed(url.protocol) && url.hostname) url.pathname ||= '/';
  } else if (reference.protocol && reference.protocol !== url.protocol) {
    switchProtocol(url, reference);
  } else if (url.protocol && !isSlashed(url.protocol)) {
    resolveWithHostInPath(url, reference);
    url.slashes ||= reference.slashes;
  } else {
    resolveHierarchical(url, reference);
  }
  updatePath(url);
}
