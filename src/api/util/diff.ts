// The shortest edit script between two sequences, by Myers' algorithm (1986).
import { validateString, validateStringArray } from '../../engine/validate.ts';

/** 1 for an item only in `actual`, -1 for one only in `expected`, 0 for one in both. */
export type Edit = [side: 1 | 0 | -1, item: string];
type Same = (actual: string, expected: string) => boolean;

// The search keeps every round, so its memory is quadratic in the edits: 32 MB at this limit.
const maxEdits = 4000;

// Round d has an entry for each of the diagonals -d, -d + 2, ..., d: how far into `actual` d edits can reach on it.
type Round = Int32Array;

/** Whether the best way onto entry `i` is by taking an item of `expected`. */
function comesFromExpected(previous: Round, i: number): boolean {
  return i === 0 || (i < previous.length && (previous[i - 1] as number) < (previous[i] as number));
}

function startOf(previous: Round | undefined, i: number): number {
  if (previous === undefined) return 0;
  return comesFromExpected(previous, i) ? (previous[i] as number) : (previous[i - 1] as number) + 1;
}

function traceBack(rounds: Round[], entry: number, actual: ArrayLike<string>, expected: ArrayLike<string>): Edit[] {
  const edits: Edit[] = [];
  let i = entry;
  for (let d = rounds.length - 1; d >= 0; d--) {
    const previous = rounds[d - 1];
    const diagonal = 2 * i - d;
    const start = startOf(previous, i);
    for (let x = ((rounds[d] as Round)[i] as number) - 1; x >= start; x--) {
      // Two items that count as the same may still differ in punctuation: the longer loses nothing.
      const [left, right] = [actual[x] as string, expected[x - diagonal] as string];
      edits.push([0, right.length > left.length ? right : left]);
    }
    if (previous === undefined) break;
    if (comesFromExpected(previous, i)) {
      edits.push([-1, expected[start - diagonal - 1] as string]);
    } else {
      edits.push([1, actual[start - 1] as string]);
      i--;
    }
  }
  return edits.reverse();
}

/** A valid script, though not the shortest: all that lies between the common ends is replaced. */
function replaceMiddle(actual: string[], expected: string[], same: Same): Edit[] {
  const shorter = Math.min(actual.length, expected.length);
  let head = 0;
  while (head < shorter && same(actual[head] as string, expected[head] as string)) head++;
  let tail = 0;
  while (head + tail < shorter && same(actual.at(-1 - tail) as string, expected.at(-1 - tail) as string)) tail++;
  const mark = (side: Edit[0], items: string[]) => items.map((item): Edit => [side, item]);
  return mark(0, actual.slice(0, head)).concat(
    mark(1, actual.slice(head, actual.length - tail)),
    mark(-1, expected.slice(head, expected.length - tail)),
    mark(0, actual.slice(actual.length - tail)),
  );
}

export function editScript(actual: ArrayLike<string>, expected: ArrayLike<string>, same: Same = Object.is): Edit[] {
  const rounds: Round[] = [];
  for (let d = 0; d <= maxEdits; d++) {
    const round = new Int32Array(d + 1);
    rounds.push(round);
    for (let i = 0; i <= d; i++) {
      let x = startOf(rounds[d - 1], i);
      let y = x - (2 * i - d);
      while (x < actual.length && y < expected.length && same(actual[x] as string, expected[y] as string)) {
        x++;
        y++;
      }
      round[i] = x;
      if (x >= actual.length && y >= expected.length) return traceBack(rounds, i, actual, expected);
    }
  }
  const items = (sequence: ArrayLike<string>): string[] => Array.prototype.slice.call(sequence);
  return replaceMiddle(items(actual), items(expected), same);
}

function validateSequence(value: unknown, name: string): void {
  if (Array.isArray(value)) validateStringArray(value, name);
  else validateString(value, name);
}

export function diff(actual: string | string[], expected: string | string[]): Edit[] {
  if (actual === expected) return [];
  validateSequence(actual, 'actual');
  validateSequence(expected, 'expected');
  return editScript(actual, expected);
}
