// Reads HTTP_PROXY, HTTPS_PROXY and NO_PROXY, for agents and fetch alike.
import { codedError } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { isIPv4 } from '../net/ip.ts';
import { URL } from '../url/url.ts';
import type { ProxyEnv } from './settings.ts';

const invalidProxy = (url: string): Error => codedError(Error, 'ERR_PROXY_INVALID_CONFIG', `Invalid proxy URL: ${url}`);
const ipv4Number = (address: string): number => address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);

function isInRange(host: string, entry: string): boolean {
  const [low = '', high = ''] = entry.split('-').map((end) => end.trim());
  if (!isIPv4(host) || !isIPv4(low) || !isIPv4(high)) return false;
  return ipv4Number(host) >= ipv4Number(low) && ipv4Number(host) <= ipv4Number(high);
}

function matches(entry: string, host: string, port: unknown): boolean {
  if (entry === '*' || entry === host || entry === `${host}:${port}`) return true;
  if (entry === `[${host}]` || entry === `[${host}]:${port}`) return true;
  if (entry.startsWith('*.')) return host.endsWith(entry.slice(1));
  if (entry.startsWith('.')) return `.${host}`.endsWith(entry);
  return isInRange(host, entry);
}

export class ProxyServer {
  readonly href: string;
  readonly isSecure: boolean;
  readonly host: string;
  readonly port: number;
  /** The value for Proxy-Authorization. */
  readonly authorization: string | undefined;
  readonly #bypassed: string[];

  constructor(href: string, noProxy: string) {
    const url = /[\r\n]/.test(href) ? null : URL.parse(href);
    if (url === null) throw invalidProxy(href);
    this.href = href;
    this.isSecure = url.protocol === 'https:';
    this.host = url.hostname.replace(/^\[|\]$/g, '');
    this.port = Number(url.port) || (this.isSecure ? 443 : 80);
    const credentials = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
    this.authorization = credentials === ':' ? undefined : `Basic ${Buffer.from(credentials).toString('base64')}`;
    this.#bypassed = noProxy
      .toLowerCase()
      .split(',')
      .map((entry) => entry.trim())
      .filter(Boolean);
  }

  /** False if NO_PROXY exempts the host. */
  serves(host: string, port: unknown): boolean {
    return !this.#bypassed.some((entry) => matches(entry, host.toLowerCase(), port));
  }
}

/** The proxy for URLs of a protocol such as 'http:'. A kind of proxy that is not built, such as SOCKS, is left to packages. */
export function proxyFromEnv(env: ProxyEnv, protocol: string): ProxyServer | null {
  const read = (name: string): string => env[name] || env[name.toUpperCase()] || '';
  const href = protocol === 'http:' || protocol === 'https:' ? read(`${protocol.slice(0, -1)}_proxy`) : '';
  if (href === '') return null;
  const proxy = new ProxyServer(href, read('no_proxy'));
  return /^https?:\/\//.test(href) ? proxy : null;
}
