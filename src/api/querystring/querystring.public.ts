// Query strings as plain objects. Programs may replace `escape` and `unescape` on the module, so both are read from it.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { decodeForm } from '../url/form_encoding.ts';
import { percentDecodeBytes } from '../url/url_binding.js';

const buffers = lazy(() => import('../buffer/buffer.ts'));

type Codec = (text: string) => string;
type Query = Record<string, string | string[]>;

const defaultMaxKeys = 1000;

function unescapeBuffer(text: string, decodeSpaces?: boolean): Buffer {
  const { Buffer } = buffers();
  return Buffer.from(percentDecodeBytes(Buffer.from(decodeSpaces ? text.replaceAll('+', ' ') : text, 'latin1')));
}

function unescapeText(text: string, decodeSpaces?: boolean): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return querystring.unescapeBuffer(text, decodeSpaces).toString();
  }
}

function isUnreserved(text: string): boolean {
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (((code | 32) < 97 || (code | 32) > 122) && (code < 48 || code > 57) && code !== 95) return false;
  }
  return true;
}

/** Node pairs a surrogate with whatever follows it, and refuses only one that comes last. */
function pairSurrogates(text: string): string {
  return text.replace(/[\ud800-\udfff].?/gs, (pair) => {
    if (pair.length < 2) throw codedError(URIError, 'ERR_INVALID_URI', 'URI malformed');
    return String.fromCharCode(0xd800 | (pair.charCodeAt(0) & 0x3ff), 0xdc00 | (pair.charCodeAt(1) & 0x3ff));
  });
}

function escapeText(value: unknown): string {
  const text = `${value}`;
  if (isUnreserved(text)) return text;
  return encodeURIComponent(text.isWellFormed() ? text : pairSurrogates(text));
}

function primitiveText(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'bigint' || typeof value === 'boolean' || Number.isFinite(value) ? `${value}` : '';
}

function stringify(object: unknown, sep?: string, eq?: string, options?: { encodeURIComponent?: Codec }): string {
  if (typeof object !== 'object' || object === null) return '';
  const encode = typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : querystring.escape;
  let text = '';
  for (const key of Object.keys(object)) {
    const value = (object as Record<string, unknown>)[key];
    const prefix = encode(key) + (eq || '=');
    const isList = Array.isArray(value);
    for (let i = 0; i < (isList ? value.length : 1); i++) {
      if (text !== '') text += sep || '&';
      text += prefix + encode(primitiveText(isList ? value[i] : value));
    }
  }
  return text;
}

function decodeWith(decode: Codec): Codec {
  return (text) => {
    const spaced = text.replaceAll('+', '%20');
    try {
      return text === '' ? '' : decode(spaced);
    } catch {
      return querystring.unescape(spaced, true);
    }
  };
}

function parse(
  text: unknown,
  sep?: string,
  eq?: string,
  options?: { maxKeys?: number; decodeURIComponent?: Codec },
): Query {
  const query: Query = Object.create(null);
  if (typeof text !== 'string') return query;
  const separator = sep ? String(sep) : '&';
  const equals = eq ? String(eq) : '=';
  const custom = typeof options?.decodeURIComponent === 'function' ? options.decodeURIComponent : querystring.unescape;
  const decode = custom === unescapeText ? decodeForm : decodeWith(custom);
  const isPlain = decode === decodeForm && !text.includes('%') && !text.includes('+');
  let pairsLeft = typeof options?.maxKeys === 'number' ? options.maxKeys : defaultMaxKeys;

  for (let start = 0; start < text.length; ) {
    const found = separator === '' ? -1 : text.indexOf(separator, start);
    const pair = text.slice(start, found < 0 ? text.length : found);
    start += pair.length + separator.length;
    if (pair !== '') {
      const split = pair.indexOf(equals);
      const key = split < 0 ? pair : pair.slice(0, split);
      const value = split < 0 ? '' : pair.slice(split + equals.length);
      if (isPlain) add(query, key, value);
      else add(query, decode(key), decode(value));
    }
    // A limit that is not a positive integer never gets to zero, and so is no limit.
    if (--pairsLeft === 0) break;
  }
  return query;
}

function add(query: Query, key: string, value: string): void {
  const earlier = query[key];
  if (earlier === undefined) query[key] = value;
  else if (Array.isArray(earlier)) earlier.push(value);
  else query[key] = [earlier, value];
}

const querystring = {
  unescapeBuffer,
  unescape: unescapeText,
  escape: escapeText,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

export default querystring;
