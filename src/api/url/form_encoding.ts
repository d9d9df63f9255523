// application/x-www-form-urlencoded. Most names and values need no change, and never leave JavaScript.
import { decodeFormText, encodeFormText } from './url_binding.js';

/** Names and values in turn, which saves an array for each pair. */
export type PairList = string[];

const percent = 37;
const ampersand = 38;
const plus = 43;
const equals = 61;

/** Steps through the pairs in text[start..end), which must be well formed. It makes strings only when asked. */
class FormReader {
  declare readonly text: string;
  declare readonly end: number;
  declare nameStart: number;
  declare nameEnd: number;
  declare pairEnd: number;
  declare firstEscape: number;
  declare lastEscape: number;

  constructor(text: string, start: number, end: number) {
    this.text = text;
    this.end = end;
    this.nameStart = this.nameEnd = this.firstEscape = this.lastEscape = this.pairEnd = start - 1;
  }

  next(): boolean {
    const { text, end } = this;
    let at = this.pairEnd + 1;
    while (at < end && text.charCodeAt(at) === ampersand) at++;
    if (at >= end) return false;
    this.nameStart = at;
    let nameEnd = end;
    let firstEscape = end;
    let lastEscape = -1;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code > equals) continue;
      if (code === ampersand) break;
      if (code === equals && nameEnd === end) nameEnd = at;
      if (code !== percent && code !== plus) continue;
      if (lastEscape < 0) firstEscape = at;
      lastEscape = at;
    }
    this.nameEnd = Math.min(nameEnd, at);
    this.pairEnd = at;
    this.firstEscape = firstEscape;
    this.lastEscape = lastEscape;
    return true;
  }

  hasName(name: string): boolean {
    if (this.firstEscape < this.nameEnd) return this.name() === name;
    if (this.nameEnd - this.nameStart !== name.length) return false;
    for (let i = 0; i < name.length; i++) {
      if (this.text.charCodeAt(this.nameStart + i) !== name.charCodeAt(i)) return false;
    }
    return true;
  }

  name(): string {
    const name = this.text.slice(this.nameStart, this.nameEnd);
    return this.firstEscape < this.nameEnd ? decodeFormText(name) : name;
  }

  value(): string {
    const value = this.text.slice(this.nameEnd + 1, this.pairEnd);
    return this.lastEscape > this.nameEnd ? decodeFormText(value) : value;
  }
}

export function parseForm(text: string, start: number, end: number): PairList {
  const list: PairList = [];
  for (const reader = new FormReader(text, start, end); reader.next(); ) {
    list[list.length] = reader.name();
    list[list.length] = reader.value();
  }
  return list;
}

/** The first value for a name, without decoding the others. */
export function findInForm(text: string, start: number, end: number, name: string): string | null {
  for (const reader = new FormReader(text, start, end); reader.next(); ) {
    if (reader.hasName(name)) return reader.value();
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
