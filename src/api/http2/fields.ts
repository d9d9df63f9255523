// Header fields: the object that a received list becomes, and the block (field_block.h) that is sent for what
// the program gives. Each name is looked up once, in a table of the rules that apply to it.
import { codedError, invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { validateHeaderName } from '../http/fields.ts';
import { sensitiveHeaders } from './constants.ts';

export type Headers = Record<string, unknown> & { [sensitiveHeaders]?: unknown };
/** An array has names and values in turn. */
export type GivenHeaders = Headers | readonly unknown[];

/** Which pseudo-headers a block may have. */
export const Pseudo = { none: 0, request: 1, response: 2 } as const;

const requestPseudoNames = [':method', ':authority', ':scheme', ':path', ':protocol'];
const connectionNames = [
  'connection',
  'upgrade',
  'http2-settings',
  'transfer-encoding',
  'keep-alive',
  'proxy-connection',
];

/** The fields that may appear once, each with the last block in which it did. */
const singles = new Map(
  `:status ${requestPseudoNames.join(' ')} access-control-allow-credentials access-control-max-age
  access-control-request-method age authorization content-encoding content-language content-length content-location
  content-md5 content-range content-type date dnt etag expires from host if-match if-modified-since if-none-match
  if-range if-unmodified-since last-modified location max-forwards proxy-authorization range referer retry-after tk
  upgrade-insecure-requests user-agent x-content-type-options`
    .split(/\s+/)
    .map((name) => [name, { lastBlock: 0 }]),
);

/** `list` ends with `sensitiveCount` names, which are taken off it. */
export function receivedHeaders(list: string[], sensitiveCount: number): Headers {
  const sensitive = sensitiveCount === 0 ? [] : list.splice(-sensitiveCount);
  const headers: Headers = Object.create(null);
  for (let i = 0; i < list.length; i += 2) {
    const name = list[i] as string;
    const value = list[i + 1] as string;
    const before = headers[name];
    if (before === undefined)
      headers[name] = name === ':status' ? Number(value) : name === 'set-cookie' ? [value] : value;
    else if (Array.isArray(before)) before.push(value);
    else if (!singles.has(name)) headers[name] = `${before}${name === 'cookie' ? ';' : ','} ${value}`;
  }
  headers[sensitiveHeaders] = sensitive;
  return headers;
}

const mayBecomeNul = /[\0\u0100-\uffff]/g;
/** A character is sent as its low byte. DEL is as forbidden as NUL, so the peer judges the field the same way. */
const withoutNul = (character: string): string => ((character.charCodeAt(0) & 0xff) === 0 ? '\x7f' : character);

class Rule {
  readonly lower: string;
  readonly isPseudo: boolean;
  readonly pseudoKind: number;
  readonly isAboutConnection: boolean;
  readonly single: { lastBlock: number } | undefined;
  #lastValue: unknown = '';
  #lastText: string;

  constructor(name: string) {
    // As a key it is interned, and so compared by address.
    const lower = Object.keys({ [name.toLowerCase()]: 0 })[0] as string;
    this.lower = lower;
    this.isPseudo = name.startsWith(':');
    if (!this.isPseudo) validateHeaderName(name);
    this.pseudoKind = lower === ':status' ? Pseudo.response : requestPseudoNames.includes(lower) ? Pseudo.request : -1;
    this.isAboutConnection = connectionNames.includes(lower) || lower === 'te';
    this.single = singles.get(lower);
    this.#lastText = `+${lower}\0\0`;
  }

  /** A program sends mostly the same values, so the last is remembered. */
  textFor(value: unknown): string {
    if (value === this.#lastValue) return this.#lastText;
    const text = `+${this.lower}\0${String(value).replace(mayBecomeNul, withoutNul)}\0`;
    if (typeof value !== 'object') {
      this.#lastValue = value;
      this.#lastText = text;
    }
    return text;
  }
}

const rules = new Map<string, Rule>();
const mostRules = 512;

/** Throws unless it is a token, or starts as a pseudo-header does. */
export function ruleFor(name: string): Rule {
  let rule = rules.get(name);
  if (rule !== undefined) return rule;
  if (rules.size === mostRules) rules.clear();
  rules.set(name, (rule = new Rule(name)));
  return rule;
}

let blockCount = 0;

export class OutgoingFields {
  /** A name as it was given, its rule and its value, and so on. */
  readonly #items: unknown[] = [];
  #sensitive: unknown = undefined;
  #object: Headers | undefined = undefined;

  constructor(given: GivenHeaders | undefined) {
    if (given === undefined) return;
    if (typeof given !== 'object' || given === null) throw invalidArgType('headers', ['Array', 'Object'], given);
    this.#sensitive = (given as Headers)[sensitiveHeaders];
    if (Array.isArray(given)) {
      for (let i = 0; i < given.length; i += 2) this.add(String(given[i]), given[i + 1]);
    } else {
      for (const name of Object.keys(given)) this.add(name, (given as Headers)[name]);
    }
  }

  add(name: string, value: unknown): void {
    if (value !== undefined && name !== '') this.#items.push(name, ruleFor(name), value);
  }

  #indexOf(lower: string): number {
    const items = this.#items;
    for (let i = 1; i < items.length; i += 3) if ((items[i] as Rule).lower === lower) return i;
    return -1;
  }

  get(lower: string): unknown {
    const at = this.#indexOf(lower);
    return at < 0 ? undefined : this.#items[at + 1];
  }

  set(lower: string, value: unknown): void {
    const at = this.#indexOf(lower);
    if (at < 0) this.add(lower, value);
    else this.#items[at + 1] = value;
  }

  /** Returns the value that it has afterwards. */
  setDefault(lower: string, value: unknown): unknown {
    const present = this.get(lower);
    if (present === undefined || present === null) this.set(lower, value);
    return present ?? value;
  }

  /** Always the same object. */
  toObject(): Headers {
    if (this.#object !== undefined) return this.#object;
    const headers: Headers = Object.create(null);
    const items = this.#items;
    for (let i = 0; i < items.length; i += 3) {
      const name = items[i] as string;
      headers[name] = name in headers ? [headers[name], items[i + 2]].flat() : items[i + 2];
    }
    if (this.#sensitive !== undefined) headers[sensitiveHeaders] = this.#sensitive;
    return (this.#object = headers);
  }

  #sensitiveNames(): string[] | undefined {
    const names = this.#sensitive;
    if (names === undefined) return undefined;
    if (!Array.isArray(names)) throw invalidArgValue('headers[http2.neverIndex]', names);
    return names.map((name) => String(name).toLowerCase());
  }

  /** Throws unless the fields may be sent. */
  encode(pseudoKind: number, checksSingles: boolean): string {
    const sensitive = this.#sensitiveNames();
    const block = ++blockCount;
    const items = this.#items;
    let pseudo = '';
    let regular = '';
    for (let i = 1; i < items.length; i += 3) {
      const rule = items[i] as Rule;
      const given = items[i + 1];
      const { lower, single } = rule;
      const count = Array.isArray(given) ? given.length : 1;
      for (let n = 0; n < count; n++) {
        const value = Array.isArray(given) ? given[n] : given;
        if (single !== undefined && checksSingles) {
          if (single.lastBlock === block) throw repeatedField(lower);
          single.lastBlock = block;
        }
        if (rule.isPseudo && rule.pseudoKind !== pseudoKind) throw misplacedField(lower);
        if (rule.isAboutConnection && (lower !== 'te' || value !== 'trailers')) throw connectionField(lower);
        const text = sensitive?.includes(lower) ? `!${rule.textFor(value).slice(1)}` : rule.textFor(value);
        if (rule.isPseudo) pseudo += text;
        else regular += text;
      }
    }
    return pseudo + regular;
  }
}

const fieldError = (code: string, message: string): Error => codedError(TypeError, `ERR_HTTP2_${code}`, message);

const repeatedField = (name: string): Error =>
  fieldError('HEADER_SINGLE_VALUE', `Header field "${name}" must only have a single value`);

const misplacedField = (name: string): Error =>
  fieldError('INVALID_PSEUDOHEADER', `"${name}" is an invalid pseudoheader or is used incorrectly`);

const connectionField = (name: string): Error =>
  fieldError('INVALID_CONNECTION_HEADERS', `HTTP/1 Connection specific headers are forbidden: "${name}"`);
