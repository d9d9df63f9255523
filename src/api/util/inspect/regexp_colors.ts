// Colours a regular expression. Each token takes its colour from its nesting depth plus an offset for its role.
import { paint, palette, regExpHues } from './palette.ts';

// A token's pieces are its capture groups; `offsets` has one entry for each, and `nests` changes the depth after it.
interface Rule {
  pattern: RegExp;
  offsets: number[];
  nests?: number;
}

const escapes: Rule[] = [
  { pattern: /(\\[pPu]\{)([^}]*)(\})/y, offsets: [0, 1, 0] },
  { pattern: /(\\k<)([^>]*)(>)/y, offsets: [-1, 0, -1] },
  { pattern: /(\\[pPu]\{|\\x.{2}|\\\d+|\\.)/sy, offsets: [1] },
];

const insideClass: Rule[] = [
  ...escapes,
  { pattern: /(\])/y, offsets: [-1], nests: -1 },
  { pattern: /(?<!\[\^?)(-)(?!\])/y, offsets: [1] },
  { pattern: /(.)/sy, offsets: [0] },
];

const outsideClass: Rule[] = [
  ...escapes,
  { pattern: /(\[)/y, offsets: [0], nests: 1 },
  { pattern: /(\()(\?<)(?![=!])([^>]*)(>)/y, offsets: [0, 0, 1, 0], nests: 1 },
  { pattern: /(\()(?:(\?<?[=!]|\?:)|(\?))?/y, offsets: [0, 0, 1], nests: 1 },
  { pattern: /(\))/y, offsets: [-1], nests: -1 },
  { pattern: /(\{)(?=[\d,])(\d+)?(,)?(\d+)?(\})/y, offsets: [0, 2, 1, 2, 0] },
  { pattern: /([*+?|^$,])/y, offsets: [3] },
  { pattern: /(\.)/y, offsets: [2] },
  { pattern: /(.)/sy, offsets: [1] },
];

export function highlight(text: string, chosen: readonly string[] | undefined): string {
  const usable = (chosen ?? []).filter((name) => palette.colors[name] !== undefined);
  const hues = usable.length > 0 ? usable : regExpHues;
  const tint = (piece: string, level: number) => paint(piece, hues.at(level % hues.length) as string);
  const end = text.lastIndexOf('/');
  const source = text.slice(1, end);
  let painted = tint('/', 0);
  let depth = 1;
  let rules = outsideClass;
  for (let at = 0; at < source.length; ) {
    for (const { pattern, offsets, nests = 0 } of rules) {
      pattern.lastIndex = at;
      const match = pattern.exec(source);
      if (match === null) continue;
      // Inside a class, the depth has been raised for its literals; escapes sit one level further out.
      const base = rules === insideClass && match[0].startsWith('\\') && offsets.length === 1 ? depth - 1 : depth;
      for (const [i, offset] of offsets.entries()) {
        const piece = match[i + 1];
        if (piece !== undefined) painted += tint(piece, Math.max(base + offset, 0));
      }
      depth = Math.max(depth + nests, 0);
      if (nests !== 0) rules = match[0] === '[' ? insideClass : outsideClass;
      at = pattern.lastIndex;
      break;
    }
  }
  painted += tint('/', Math.max(depth - 1, 0));
  return end + 1 < text.length ? painted + tint(text.slice(end + 1), depth) : painted;
}
