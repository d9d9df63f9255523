// Brace expansion as in Bash: {a,b}, {1..9}, {01..10..3} and {a..z}.
import { codedError } from '../../engine/errors.ts';

// Each pair of braces multiplies the result, so a short pattern could otherwise fill the memory.
const maxExpansions = 100_000;
const maxExpandedLength = 16 * 1024 * 1024;

function checkSize(count: number, length = 0): void {
  if (count <= maxExpansions && length <= maxExpandedLength) return;
  throw codedError(RangeError, 'ERR_OUT_OF_RANGE', 'The braces in the glob pattern have too many expansions');
}

/** For the index of each '{' that is closed, the indexes of its own commas and then of its '}'. */
function findGroups(pattern: string): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  const open: [start: number, stops: number[]][] = [];
  for (let i = 0; i < pattern.length; i++) {
    const char = pattern[i];
    if (char === '{') open.push([i, []]);
    if (char === ',' || char === '}') open.at(-1)?.[1].push(i);
    const closed = char === '}' ? open.pop() : undefined;
    if (closed && pattern[closed[0] - 1] !== '$') groups.set(...closed);
  }
  return groups;
}

function expandSequence(body: string): string[] | undefined {
  const match = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i.exec(body);
  if (match === null) return undefined;
  const [, first = '', last = '', firstLetter, lastLetter, stride] = match;
  const from = firstLetter?.charCodeAt(0) ?? Number(first);
  const to = lastLetter?.charCodeAt(0) ?? Number(last);
  const step = (Number(stride) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / step) + 1;
  const width = /^-?0\d/.test(first) || /^-?0\d/.test(last) ? Math.max(first.length, last.length) : 0;
  checkSize(length, length * width);
  return Array.from({ length }, (_, i) => {
    const value = from + i * step;
    if (firstLetter) return String.fromCharCode(value);
    return value < 0 ? `-${String(-value).padStart(width - 1, '0')}` : String(value).padStart(width, '0');
  });
}

const totalLength = (texts: string[]): number => texts.reduce((sum, text) => sum + text.length, 0);

export function expandBraces(pattern: string): string[] {
  const groups = findGroups(pattern);

  function choicesOf(open: number, stops: number[]): string[] | undefined {
    if (stops.length === 1) return expandSequence(pattern.slice(open + 1, stops[0]));
    const choices: string[] = [];
    let length = 0;
    stops.forEach((stop, i) => {
      for (const choice of expand((stops[i - 1] ?? open) + 1, stop)) {
        length += choice.length;
        checkSize(choices.push(choice), length);
      }
    });
    return choices;
  }

  function expand(start: number, end: number): string[] {
    let heads = [''];
    let copied = start;
    const append = (tails: string[]): void => {
      checkSize(heads.length * tails.length, totalLength(heads) * tails.length + totalLength(tails) * heads.length);
      heads = heads.flatMap((head) => tails.map((tail) => head + tail));
    };
    for (let i = start; i < end; i++) {
      const stops = groups.get(i);
      const choices = stops && choicesOf(i, stops);
      if (!choices) continue;
      append([pattern.slice(copied, i)]);
      append(choices);
      i = stops.at(-1) as number;
      copied = i + 1;
    }
    append([pattern.slice(copied, end)]);
    return heads;
  }

  return groups.size === 0 ? [pattern] : [...new Set(expand(0, pattern.length))];
}
