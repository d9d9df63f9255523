// The plain text in a pattern, and the parts given to match, are spelled as the URL parser would spell them.
import { UrlRecord } from '../url_record.ts';
import { Component, type Syntax } from './component.ts';
import { invalidPattern } from './tokenizer.ts';

export const partNames = [
  'protocol',
  'username',
  'password',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const;
export type PartName = (typeof partNames)[number];
export type Parts = Partial<Record<PartName, string>>;

export const defaultPorts = new Map([
  ['ftp', '21'],
  ['file', ''],
  ['http', '80'],
  ['https', '443'],
  ['ws', '80'],
  ['wss', '443'],
]);

function parsed(href: string): UrlRecord {
  const url = new UrlRecord();
  if (!url.parse(href, undefined)) throw invalidPattern();
  return url;
}

function afterSetting(part: PartName, value: string, href = 'https://dummy.invalid/'): string {
  const url = parsed(href);
  url.set(part, value);
  return url[part];
}

/** A setter ignores a bad value, which shows as two placeholders giving two results. */
function afterStrictSetting(part: PartName, value: string, scheme: string): string {
  const result = afterSetting(part, value, `${scheme}://a:1`);
  if (result !== afterSetting(part, value, `${scheme}://b:2`)) throw invalidPattern();
  return result;
}

/** None of them takes an empty string. */
export const canonicalizers = {
  protocol: (text: string) => parsed(`${text}://dummy.invalid/`).protocol.slice(0, -1),
  username: (text: string) => afterSetting('username', text),
  password: (text: string) => afterSetting('password', text),
  hostname: (text: string) => afterStrictSetting('hostname', text, 'https'),
  port: (text: string) => afterStrictSetting('port', text, 'dummy'),
  // The dash keeps a piece that starts with a dot from being read as a whole segment.
  pathname: (text: string) =>
    text[0] === '/' ? afterSetting('pathname', text) : afterSetting('pathname', `/-${text}`).slice(2),
  search: (text: string) => afterSetting('search', `?${text}`, 'dummy://a').slice(1),
  hash: (text: string) => afterSetting('hash', `#${text}`).slice(1),
} satisfies Record<PartName, Syntax['canonicalize']>;

export const canonicalOpaquePath = (text: string): string =>
  parsed(`dummy:-${text}-`).pathname.slice(1).replace(/-$/, '');

function canonicalIpv6(text: string): string {
  if (!/^[\da-f[\]:]*$/i.test(text)) throw invalidPattern();
  return text.toLowerCase();
}

/** Most parts of most patterns are this, which is the same in any part's syntax. */
let wildcard: Component | undefined;

export function compile(part: PartName, pattern: string, ignoreCase = false, isOpaquePath = false): Component {
  const syntax: Syntax = { delimiter: '', prefix: '', ignoreCase, canonicalize: canonicalizers[part] };
  if (pattern === '*') return (wildcard ??= new Component(pattern, syntax));
  if (part === 'hostname') {
    syntax.delimiter = '.';
    if (/^(?:\[.|[{\\]\[)/.test(pattern)) syntax.canonicalize = canonicalIpv6;
  } else if (part === 'pathname' && isOpaquePath) {
    syntax.canonicalize = canonicalOpaquePath;
  } else if (part === 'pathname') {
    syntax.delimiter = syntax.prefix = '/';
  }
  return new Component(pattern, syntax);
}

export const matchesSpecialScheme = ({ regExp }: Component): boolean =>
  regExp === wildcard?.regExp || defaultPorts.keys().some((scheme) => regExp.test(scheme));
