// application/x-www-form-urlencoded. Most names and values need no change, and never leave JavaScript.
import { decodeFormText, encodeFormText } from './url_binding.js';

/** Names and values in turn, which saves an array for each pair. */
export type PairList = string[];

/** Reads text[start..end), which must be well formed. */
export function parseForm(text: string, start: number, end: number): PairList {
  const list: PairList = [];
  let pieceStart = start;
  let escaped = false;
  let inValue = false;
  for (let at = start; at <= end; at++) {
    const code = at === end ? 38 : text.charCodeAt(at);
    if (code > 61) continue;
    if (code === 37 || code === 43) escaped = true; // % +
    if (code !== 38 && (code !== 61 || inValue)) continue; // & =
    if (code === 61 || inValue || at > pieceStart) {
      const piece = text.slice(pieceStart, at);
      list.push(escaped ? decodeFormText(piece) : piece);
      if (code === 38 && !inValue) list.push('');
    }
    inValue = code === 61;
    escaped = false;
    pieceStart = at + 1;
  }
  return list;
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
