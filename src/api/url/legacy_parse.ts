// The lenient grammar of url.parse(). It follows no standard: Node's observed results are the specification.
import { invalidArgValue } from '../../engine/errors.ts';
import { validateString } from '../../engine/validate.ts';
import querystring from '../querystring/querystring.public.ts';
import { idnaToAscii } from './url_binding.js';
import { refusedUrl } from './url_record.ts';

export interface UrlFields {
  protocol: string | null;
  slashes: boolean | null;
  auth: string | null;
  host: string | null;
  port: string | null;
  hostname: string | null;
  hash: string | null;
  search: string | null;
  query: string | object | null;
  pathname: string | null;
  path: string | null;
  href: string | null;
}

const slashedProtocols = new Set<unknown>(['http:', 'https:', 'ftp:', 'gopher:', 'file:', 'ws:', 'wss:']);
/** Whether '//' must come before a host. In other protocols the host follows the colon, as in mailto:. */
export const isSlashed = (protocol: string | null): boolean => slashedProtocols.has(protocol);

const maxHostnameLength = 255;

const isBlank = (code: number): boolean => code <= 32 || code === 0xa0 || code === 0xfeff;

function trim(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && isBlank(text.charCodeAt(start))) start++;
  while (start < end && isBlank(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

function indexOrEnd(text: string, pattern: RegExp): number {
  const index = text.search(pattern);
  return index < 0 ? text.length : index;
}

const escapeChar = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

export function splitHost(url: UrlFields): void {
  const host = url.host ?? '';
  const colon = indexOrEnd(host, /:\d*$/);
  if (colon + 1 < host.length) url.port = host.slice(colon + 1);
  if (colon > 0) url.hostname = host.slice(0, colon);
}

function canonicalHostname(hostname: string, input: string): string {
  const bracketed = hostname.startsWith('[') && hostname.endsWith(']');
  if (!bracketed && hostname.includes(':')) throw invalidArgValue('url', 'Invalid port in url', input);
  if (hostname === '' || hostname.length > maxHostnameLength) return '';
  const lower = hostname.toLowerCase();
  const ascii = bracketed || !/[^ -~]/.test(lower) ? lower : idnaToAscii(lower);
  // Mapping can produce delimiters, which would let the name pass for another host.
  if (!ascii || (bracketed ? /[\0@]/ : /[\0 #%/:<>?@[\\\]^|]/).test(ascii)) throw refusedUrl(input);
  return ascii;
}

/** Returns what follows the host. */
function readAuthority(url: UrlFields, text: string, input: string): string {
  const end = indexOrEnd(text, /[/?#]/);
  let authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  if (authority.includes('@')) {
    const at = authority.lastIndexOf('@');
    url.auth = decodeURIComponent(authority.slice(0, at));
    authority = authority.slice(at + 1);
  }
  const hostEnd = indexOrEnd(authority, /[ "%';<>\\^`{|}]/);
  url.host = authority.slice(0, hostEnd);
  splitHost(url);
  const hostname = canonicalHostname(url.hostname ?? '', input);
  url.host = url.port ? `${hostname}:${url.port}` : hostname;
  const rest = authority.slice(hostEnd) + text.slice(end);
  url.hostname = hostname.startsWith('[') ? hostname.slice(1, -1) : hostname;
  return hostname.startsWith('[') && !rest.startsWith('/') ? `/${rest}` : rest;
}

function setPathOnwards(url: UrlFields, pathname: string, search: string, hash: string, parseQuery: boolean): void {
  if (hash !== '') url.hash = hash;
  if (search !== '' || parseQuery) url.search = search || null;
  if (parseQuery) url.query = querystring.parse(search.slice(1));
  else if (search !== '') url.query = search.slice(1);
  if (pathname !== '') url.pathname = pathname;
  else if (url.hostname && isSlashed(url.protocol)) url.pathname = '/';
  updatePath(url);
}

function readPathOnwards(url: UrlFields, text: string, parseQuery: boolean): void {
  const hashStart = text.indexOf('#');
  const path = hashStart < 0 ? text : text.slice(0, hashStart);
  const queryStart = path.indexOf('?');
  const pathname = queryStart < 0 ? path : path.slice(0, queryStart);
  setPathOnwards(url, pathname, path.slice(pathname.length), text.slice(path.length), parseQuery);
}

/** The usual absolute URL, in which nothing needs trimming, mapping or escaping. */
const plainUrl =
  /^https?:\/\/([a-z\d._-]+)(?::\d+)?(\/[!$-&(-;=@-[\]_a-z~]*)(\?[!$-&(-;=?-[\]_a-z~]*)?(#[!#-&(-;=?-[\]_a-z~]*)?$/;

/** Fills in all but `href`, if the input is such a URL. */
export function readPlain(url: UrlFields, input: string, parseQuery: boolean): boolean {
  const parts = typeof input === 'string' && input[0] === 'h' ? plainUrl.exec(input) : null;
  if (parts === null || parts[1].length > maxHostnameLength) return false;
  const { 1: hostname, 2: pathname, 3: search = '', 4: hash = '' } = parts;
  const isSecure = input[4] === 's';
  const hostStart = isSecure ? 8 : 7;
  const nameEnd = hostStart + hostname.length;
  const hostEnd = input.length - pathname.length - search.length - hash.length;
  url.protocol = isSecure ? 'https:' : 'http:';
  url.slashes = true;
  url.host = nameEnd === hostEnd ? hostname : input.slice(hostStart, hostEnd);
  url.hostname = hostname;
  if (nameEnd < hostEnd) url.port = input.slice(nameEnd + 1, hostEnd);
  setPathOnwards(url, pathname, search, hash, parseQuery);
  return true;
}

export function updatePath(url: UrlFields): void {
  url.path = `${url.pathname ?? ''}${url.search ?? ''}` || null;
}

/** Fills in the fields, but for `href` when that has to be formatted. Returns whether it set `href`. */
export function parseInto(url: UrlFields, input: string, parseQuery: boolean, slashesDenoteHost: boolean): boolean {
  validateString(input, 'url');
  let rest = trim(input);
  if (rest.includes('\\')) rest = rest.replace(/^[^?#]+/, (path) => path.replaceAll('\\', '/'));

  // A server's request target, which is kept exactly as it came.
  if (!slashesDenoteHost && /^\/(?!\/\/)[^\s?#@]*(?:\?[^\s#]*)?$/.test(rest)) {
    readPathOnwards(url, rest, parseQuery);
    url.href = rest;
    return true;
  }

  const protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  if (protocol !== null) {
    url.protocol = protocol;
    rest = rest.slice(protocol.length);
  }
  if (protocol !== 'javascript:') {
    if (rest.startsWith('//') && (protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      url.slashes = true;
      rest = readAuthority(url, rest.slice(2), input);
    } else if (protocol && !isSlashed(protocol)) {
      rest = readAuthority(url, rest, input);
    }
    rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, escapeChar);
  }
  readPathOnwards(url, rest, parseQuery);
  return false;
}

function formatHost({ auth, host, hostname, port }: Partial<UrlFields>): string {
  if (!host && !hostname) return '';
  const credentials = auth ? `${querystring.escape(auth).replaceAll('%3A', ':')}@` : '';
  if (host) return credentials + host;
  const name = String(hostname);
  const needsBrackets = name.includes(':') && !(name.startsWith('[') && name.endsWith(']'));
  return `${credentials}${needsBrackets ? `[${name}]` : name}${port ? `:${port}` : ''}`;
}

const prefixed = (mark: string, text: string): string => (text === '' || text[0] === mark ? text : mark + text);

export function formatFields(url: Partial<UrlFields>): string {
  let protocol = url.protocol || '';
  if (protocol !== '' && !protocol.endsWith(':')) protocol += ':';
  let host = formatHost(url);
  let pathname = `${url.pathname || ''}`;
  if (pathname.includes('#') || pathname.includes('?')) pathname = pathname.replace(/[#?]/g, escapeChar);
  if (url.slashes || (host !== '' && isSlashed(protocol))) {
    host = `//${host}`;
    pathname = prefixed('/', pathname);
  } else if (protocol === 'file:') {
    host = '//';
  }
  const search = url.search || (typeof url.query === 'object' ? querystring.stringify(url.query) : '');
  const query = prefixed('?', search.includes('#') ? search.replaceAll('#', '%23') : search);
  return `${protocol}${host}${pathname}${query}${prefixed('#', url.hash || '')}`;
}
