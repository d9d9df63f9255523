// Recognises a URL without loading the parser. It goes by shape, so URLs from polyfills pass too.

export interface UrlLike {
  href: string;
  protocol: string;
  username: string;
  password: string;
  host: string;
  hostname: string;
  port: string;
  pathname: string;
  search: string;
  hash: string;
}

/** The result of the legacy url.parse() has `auth` and `path`, and does not count. */
export function isURL(value: unknown): value is UrlLike {
  if (typeof value !== 'object' || value === null) return false;
  const url = value as Record<string, unknown>;
  return Boolean(url.href && url.protocol) && url.auth === undefined && url.path === undefined;
}
