// application/x-www-form-urlencoded. Most names and values need no change, and never leave JavaScript.
import { decodeFormText, encodeFormText } from './url_binding.js';

/** Names and values in turn, which saves an array for each pair. */
export type PairList = string[];

const percent = 37;
const plus = 43;
const equals = 61;

export function decodeForm(text: string): string {
  // A search costs as much as looking at several characters.
  if (text.length > 12) return text.includes('%') || text.includes('+') ? decodeFormText(text) : text;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === percent || code === plus) return decodeFormText(text);
  }
  return text;
}

/** The index after the pair that starts at `start`. */
function pairEnd(text: string, start: number, end: number): number {
  const found = text.indexOf('&', start);
  return found < 0 || found > end ? end : found;
}

function nameEnd(text: string, start: number, end: number): number {
  let at = start;
  while (at < end && text.charCodeAt(at) !== equals) at++;
  return at;
}

/** Reads text[start..end), which must be well formed. */
export function parseForm(text: string, start: number, end: number): PairList {
  const list: PairList = [];
  for (let at = start, stop = at; at < end; at = stop + 1) {
    stop = pairEnd(text, at, end);
    if (stop === at) continue;
    const split = nameEnd(text, at, stop);
    list[list.length] = decodeForm(text.slice(at, split));
    list[list.length] = decodeForm(text.slice(split + 1, stop));
  }
  return list;
}

/** Whether the pair at `start` could have the name, going by its first character. */
function mayHaveName(text: string, start: number, name: string): boolean {
  const code = text.charCodeAt(start);
  return name === '' || code === name.charCodeAt(0) || code === percent || code === plus;
}

/** The first value for a name, without decoding the others. */
export function findInForm(text: string, start: number, end: number, name: string): string | null {
  for (let at = start, stop = at; at < end; at = stop + 1) {
    stop = pairEnd(text, at, end);
    if (stop === at || !mayHaveName(text, at, name)) continue;
    const split = nameEnd(text, at, stop);
    if (decodeForm(text.slice(at, split)) === name) return decodeForm(text.slice(split + 1, stop));
  }
  return null;
}

function encode(text: string): string {
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
    if (!isLetter && (code < 45 || code > 57 || code === 47) && code !== 95) return encodeFormText(text);
  }
  return text;
}

export function serializeForm(list: PairList): string {
  let text = '';
  for (let i = 0; i < list.length; i += 2) {
    text += `${i === 0 ? '' : '&'}${encode(list[i] as string)}=${encode(list[i + 1] as string)}`;
  }
  return text;
}
