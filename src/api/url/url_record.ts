// A parsed URL: its href and the offsets of its parts (see url_parser.h), so each getter is one slice.
import { type CodedError, codedError } from '../../engine/errors.ts';
import type { PairList } from './form_encoding.ts';
import { asForm, writeFields } from './form_writer.ts';
import type { URLSearchParams } from './search_params.ts';
import { isValidUrl, parseUrl, reportOffsetsTo, setBaseUrl, setUrlPart } from './url_binding.js';

// In the order of Part in url_setters.h.
// biome-ignore format: a list
const parts = { protocol: 0, username: 1, password: 2, host: 3, hostname: 4, port: 5, pathname: 6, search: 7, hash: 8 };
const offsets = new Int32Array(7);
let isConnected = false;
let currentBase: string | undefined;

/** Returns whether there is one. */
function useBase(base: string | undefined): boolean {
  if (base !== undefined && base !== currentBase) {
    setBaseUrl(base);
    currentBase = base;
  }
  return base !== undefined;
}

export function canParse(input: string, base: string | undefined): boolean {
  return (base !== undefined || input[0] !== '/') && isValidUrl(input, useBase(base));
}

export function canonicalHref(input: string, base: string | undefined): string | undefined {
  if (!isConnected) {
    reportOffsetsTo(offsets);
    isConnected = true;
  }
  return parseUrl(input, useBase(base));
}

/** What `new URL` throws. As in Node, it does not show its code when printed. */
export function invalidUrl(input: string, base?: string): CodedError {
  const code = 'ERR_INVALID_URL';
  return Object.assign(new TypeError('Invalid URL'), base === undefined ? { code, input } : { code, input, base });
}

/** The same from a setter or the legacy parser, which does show it. */
export function refusedUrl(input: string): CodedError {
  return Object.assign(codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input });
}

export class UrlRecord {
  href = '';
  schemeEnd = 0;
  usernameEnd = 0;
  hostStart = 0;
  hostEnd = 0;
  pathStart = 0;
  queryStart = 0;
  fragmentStart = 0;
  params: URLSearchParams | undefined = undefined;
  /** The query as `params` has it since a change. Written on demand, so that many changes take linear time. */
  pendingQuery: PairList | undefined = undefined;

  /** An invalid URL changes nothing. */
  parse(input: string, base: string | undefined): boolean {
    const href = canonicalHref(input, base);
    if (href === undefined) return false;
    this.#adopt(href);
    return true;
  }

  #adopt(href: string): void {
    this.href = href;
    this.schemeEnd = offsets[0] as number;
    this.usernameEnd = offsets[1] as number;
    this.hostStart = offsets[2] as number;
    this.hostEnd = offsets[3] as number;
    this.pathStart = offsets[4] as number;
    this.queryStart = offsets[5] as number;
    this.fragmentStart = offsets[6] as number;
  }

  set(part: keyof typeof parts, value: string): void {
    const href = setUrlPart(this.href, parts[part], value);
    if (href !== undefined) this.#adopt(href);
  }

  /** Brings the query up to date. */
  settled(): this {
    if (this.pendingQuery === undefined) return this;
    // A serialized form needs no more escaping.
    const query = this.pendingQuery.length === 0 ? '' : `?${writeFields(this.pendingQuery, asForm)}`;
    this.href = this.href.slice(0, this.queryStart) + query + this.href.slice(this.fragmentStart);
    this.fragmentStart = this.queryStart + query.length;
    this.pendingQuery = undefined;
    return this;
  }

  get protocol(): string {
    return this.href.slice(0, this.schemeEnd);
  }

  get username(): string {
    return this.href.slice(this.schemeEnd + 2, this.usernameEnd);
  }

  get password(): string {
    return this.href.slice(this.usernameEnd + 1, this.hostStart - 1);
  }

  get host(): string {
    return this.hostStart === this.hostEnd ? '' : this.href.slice(this.hostStart, this.pathStart);
  }

  get hostname(): string {
    return this.href.slice(this.hostStart, this.hostEnd);
  }

  get port(): string {
    return this.hostStart === this.hostEnd ? '' : this.href.slice(this.hostEnd + 1, this.pathStart);
  }

  get pathname(): string {
    return this.href.slice(this.pathStart, this.queryStart);
  }

  get search(): string {
    return this.fragmentStart - this.queryStart > 1 ? this.href.slice(this.queryStart, this.fragmentStart) : '';
  }

  get hash(): string {
    return this.href.length - this.fragmentStart > 1 ? this.href.slice(this.fragmentStart) : '';
  }

  get origin(): string {
    const { protocol } = this;
    switch (protocol) {
      case 'https:':
      case 'http:':
      case 'wss:':
      case 'ws:':
      case 'ftp:':
        return `${protocol}//${this.host}`;
      case 'blob:': {
        const inner = new UrlRecord();
        return inner.parse(this.pathname, undefined) && /^https?:/.test(inner.href) ? inner.origin : 'null';
      }
      default:
        return 'null';
    }
  }
}
