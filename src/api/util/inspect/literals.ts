// Primitives and property names, written as source code would have them.

const mayNeedEscape = /[\x00-\x1f'\\\x7f-\x9f\ud800-\udfff]/;
const escapable = /[\x00-\x1f'\\\x7f-\x9f\p{Surrogate}]/gu;
const shortEscapes: Record<string, string> = {
  '\b': '\\b',
  '\t': '\\t',
  '\n': '\\n',
  '\f': '\\f',
  '\r': '\\r',
  '\\': '\\\\',
  "'": "\\'",
};

function escapeCharacter(character: string): string {
  const short = shortEscapes[character];
  if (short !== undefined) return short;
  const hex = character.charCodeAt(0).toString(16);
  return hex.length > 2 ? `\\u${hex}` : `\\x${hex.toUpperCase().padStart(2, '0')}`;
}

export function escapeText(text: string): string {
  return text.replace(escapable, escapeCharacter);
}

/** A loop beats a pattern on short texts. */
function isPlain(text: string): boolean {
  if (text.length > 24) return !mayNeedEscape.test(text);
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < 0x20 || code === 0x27 || code === 0x5c) return false;
    if (code >= 0x7f && (code <= 0x9f || (code & 0xf800) === 0xd800)) return false;
  }
  return true;
}

/** Picks a quotation mark that the text lacks, if there is one. */
export function quote(text: string): string {
  if (isPlain(text)) return `'${text}'`;
  let mark = "'";
  if (text.includes("'")) {
    if (!text.includes('"')) mark = '"';
    else if (!text.includes('`') && !text.includes('${')) mark = '`';
  }
  if (mark === "'") return `'${escapeText(text)}'`;
  return (
    mark + text.replace(escapable, (character) => (character === "'" ? character : escapeCharacter(character))) + mark
  );
}

/** Each with its line feed. */
export function linesOf(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
  }
  return lines;
}

/** ASCII letters, digits and underscores, with no digit first. A loop beats a pattern on short keys. */
export function isBareName(key: string): boolean {
  for (let i = 0; i < key.length; i++) {
    const code = key.charCodeAt(i);
    const lower = code | 0x20;
    if ((lower < 0x61 || lower > 0x7a) && code !== 0x5f && (i === 0 || code < 0x30 || code > 0x39)) return false;
  }
  return key !== '';
}

function groupDigits(digits: string): string {
  const head = digits.length % 3 || 3;
  return digits.slice(0, head) + digits.slice(head).replace(/\d{3}/g, '_$&');
}

function separate(text: string): string {
  const parts = /^(-?)(\d+)(?:\.(\d+))?$/.exec(text);
  if (parts === null) return text;
  const fraction = parts[3] === undefined ? '' : `.${parts[3].replace(/\d{3}(?=\d)/g, '$&_')}`;
  return parts[1] + groupDigits(parts[2] as string) + fraction;
}

export function numberText(value: number, separators: boolean): string {
  if (value === 0) return 1 / value < 0 ? '-0' : '0';
  return separators ? separate(`${value}`) : `${value}`;
}

export function bigintText(value: bigint, separators: boolean): string {
  return `${separators ? separate(`${value}`) : value}n`;
}

/** "1 more item", "2 more items". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count > 1 ? 's' : ''}`;
}
