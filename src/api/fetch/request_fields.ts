// The header lines of a request: the program's own, and then the defaults that it did not set.
import { lazy } from '../../engine/lazy.ts';
import type { Exchange } from './exchange.ts';
import { invalidHeader, unsupportedHeader, wrongRequestLength } from './failures.ts';
import type { HeaderList } from './header_list.ts';
import type { RequestState } from './request_state.ts';
import { isSecure } from './urls.ts';

const referrers = lazy(() => import('./referrer.ts'));

const controlCharacter = /[^\t -~\x80-\xff]/;
const conditions = ['if-modified-since', 'if-none-match', 'if-unmodified-since', 'if-match', 'if-range'];

function takeLength(exchange: Exchange, value: string): void {
  if (!/^\d{1,15}$/.test(value)) throw invalidHeader('content-length');
  if (exchange.body === undefined) return;
  exchange.length ??= Number(value);
  if (exchange.length !== Number(value)) throw wrongRequestLength();
}

function ownLines(exchange: Exchange, headers: HeaderList): string {
  let lines = '';
  for (const [key, { name, value }] of headers.fields) {
    if (controlCharacter.test(value)) throw invalidHeader(name);
    if (key === 'transfer-encoding' || key === 'keep-alive' || key === 'upgrade') throw invalidHeader(key);
    if (key === 'expect') throw unsupportedHeader(key);
    if (key === 'content-length') takeLength(exchange, value);
    else if (key === 'connection') exchange.closesConnection ||= /(^|[\s,])close($|[\s,])/i.test(value);
    else if (key !== 'host' && key !== 'sec-fetch-mode') lines += `${name}: ${value}\r\n`;
  }
  return lines;
}

function unlessSet(headers: HeaderList | undefined, key: string, value: string): string {
  return headers?.has(key) ? '' : `${key}: ${value}\r\n`;
}

function cacheLines(cache: string, headers: HeaderList | undefined): string {
  if (cache === 'no-cache') return unlessSet(headers, 'cache-control', 'max-age=0');
  const isConditional = cache === 'default' && headers !== undefined && conditions.some((key) => headers.has(key));
  if (!isConditional && cache !== 'no-store' && cache !== 'reload') return '';
  return unlessSet(headers, 'pragma', 'no-cache') + unlessSet(headers, 'cache-control', 'no-cache');
}

function defaultLines(request: RequestState, headers: HeaderList | undefined): string {
  const hasReferrer = request.referrer !== 'about:client' && request.referrer !== '';
  const referrer = hasReferrer ? referrers().referrerFor(request) : undefined;
  const codings = isSecure(request.url) ? 'br, gzip, deflate, zstd' : 'gzip, deflate';
  return [
    unlessSet(headers, 'accept', '*/*'),
    unlessSet(headers, 'accept-language', '*'),
    referrer === undefined ? '' : unlessSet(headers, 'referer', referrer),
    `sec-fetch-mode: ${request.mode}\r\n`,
    unlessSet(headers, 'user-agent', 'node'),
    cacheLines(request.cache, headers),
    unlessSet(headers, 'accept-encoding', headers?.has('range') ? 'identity' : codings),
  ].join('');
}

/** For http: and https:, when the program has said nothing. */
const usualLines: (string | undefined)[] = [undefined, undefined];

/** The exchange has its body already. Throws for a header that cannot be sent. */
export function writeFields(exchange: Exchange, request: RequestState): void {
  const { headers, mode, cache, referrer } = request;
  if (headers.isEmpty && mode === 'cors' && cache === 'default' && referrer === 'about:client') {
    exchange.fields = usualLines[Number(isSecure(request.url))] ??= defaultLines(request, undefined);
  } else {
    exchange.fields = ownLines(exchange, headers) + defaultLines(request, headers);
  }
}
