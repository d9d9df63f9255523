// Loops for so few bytes that they end before a call into C++ could begin.

export const MOST_BY_HAND = 16;
/** What findFirstText and fillWithText have room for, at three bytes a character. */
export const LONGEST_SHORT_TEXT = 85;

/** The two may overlap. Their offsets tell which way is safe, and unlike `buffer` leave a small array in V8's heap. */
export function copyShort(source: Uint8Array, start: number, target: Uint8Array, at: number, size: number): void {
  const lead = target.byteOffset + at - source.byteOffset - start;
  if (lead <= 0 || lead >= size) {
    for (let i = 0; i < size; i++) target[at + i] = source[start + i] as number;
  } else {
    for (let i = size - 1; i >= 0; i--) target[at + i] = source[start + i] as number;
  }
}

export function findShort(bytes: Uint8Array, byte: number, start: number, end: number): number {
  for (let at = start; at < end; at++) if (bytes[at] === byte) return at;
  return -1;
}

/** Gives up, with undefined, on meeting a character that is not ASCII. */
export function findShortText(bytes: Uint8Array, text: string, start: number, end: number): number | undefined {
  const first = text.charCodeAt(0);
  if (first >= 0x80) return undefined;
  const starts = end - text.length + 1;
  for (let at = findShort(bytes, first, start, starts); at >= 0; at = findShort(bytes, first, at + 1, starts)) {
    for (let matched = 1; ; matched++) {
      if (matched === text.length) return at;
      const code = text.charCodeAt(matched);
      if (code >= 0x80) return undefined;
      if (bytes[at + matched] !== code) break;
    }
  }
  return -1;
}

export function isAsciiText(text: string): boolean {
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) >= 0x80) return false;
  return true;
}

/** Stops, with false, at a character that is not ASCII. */
export function writeAscii(bytes: Uint8Array, start: number, text: string): boolean {
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= 0x80) return false;
    bytes[start + i] = code;
  }
  return true;
}

function exchange(bytes: Uint8Array, low: number, high: number): void {
  const byte = bytes[low] as number;
  bytes[low] = bytes[high] as number;
  bytes[high] = byte;
}

export function swapShort(bytes: Uint8Array, width: number): void {
  for (let last = width - 1, length = bytes.length; last < length; last += width) {
    const first = last - width + 1;
    exchange(bytes, first, last);
    if (width > 2) exchange(bytes, first + 1, last - 1);
    if (width > 4) {
      exchange(bytes, first + 2, last - 2);
      exchange(bytes, first + 3, last - 3);
    }
  }
}
