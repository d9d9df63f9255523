// Shows how two printed values differ: side by side, one above the other, or as a diff of their lines.
import { getStderr } from '../stdio/streams.ts';
import { wantsColor } from '../util/color_support.ts';
import { type Edit, editScript } from '../util/diff.ts';

export interface Printed {
  value: unknown;
  text: string;
}

const colored = { actual: '\x1b[32m', expected: '\x1b[31m', note: '\x1b[34m', plain: '\x1b[39m' };
const uncolored = { actual: '', expected: '', note: '', plain: '' };
type Inks = typeof colored;

const maxSideBySide = 12;
const minCaretColumn = 3;
// Of a run of unchanged lines, this many are kept; a run within two of it is not worth cutting.
const contextLines = 5;

export function inks(): Inks {
  return wantsColor(getStderr()) ? colored : uncolored;
}

function legend(ink: Inks): string {
  return `${ink.actual}+ actual${ink.plain} ${ink.expected}- expected${ink.plain}`;
}

function markLine([side, line]: Edit, ink: Inks): string {
  if (side === 0) return `${ink.plain}  ${line}`;
  return side === 1 ? `${ink.actual}+${ink.plain} ${line}` : `${ink.expected}-${ink.plain} ${line}`;
}

function byCharacter(actual: string, expected: string, ink: Inks): string {
  const inkOf = (side: number) => [ink.expected, ink.plain, ink.actual][side + 1];
  const body = editScript(actual, expected).map(([side, character]) => `${inkOf(side)}${character}${ink.plain}`);
  return `${ink.actual}actual${ink.plain} ${ink.expected}expected${ink.plain}\n\n${body.join('')}`;
}

function caretUnder(actual: string, expected: string): string {
  const terminal: { isTTY?: boolean; columns?: number } = getStderr();
  if (actual.length + expected.length > ((terminal.isTTY && terminal.columns) || 80)) return '';
  let column = 0;
  while (column < actual.length && actual[column] === expected[column]) column++;
  return column < minCaretColumn || column === actual.length ? '' : `\n${' '.repeat(column + 2)}^`;
}

function singleLines(actual: Printed, expected: Printed, ink: Inks): string {
  const lengthOf = ({ value, text }: Printed) => text.length - (typeof value === 'string' ? 2 : 0);
  const bothZero = actual.value === 0 && expected.value === 0;
  if (lengthOf(actual) + lengthOf(expected) <= maxSideBySide && !bothZero)
    return `\n${actual.text} !== ${expected.text}`;
  if (ink === colored && typeof actual.value === 'string' && typeof expected.value === 'string') {
    return byCharacter(actual.text, expected.text, ink);
  }
  const stacked = `${markLine([1, actual.text], ink)}\n${markLine([-1, expected.text], ink)}`;
  return `${legend(ink)}\n\n${stacked}${caretUnder(actual.text, expected.text)}`;
}

/** The last entry of an object has no comma, which does not make it a different entry. */
function sameButForComma(left: string, right: string): boolean {
  return left === right || `${left},` === right || left === `${right},`;
}

function byLine(actual: Printed, expected: Printed, ink: Inks): string {
  const isObject = typeof actual.value === 'object' && actual.value !== null;
  const edits = editScript(actual.text.split('\n'), expected.text.split('\n'), isObject ? sameButForComma : Object.is);
  const lines: string[] = [];
  let skipped = false;
  for (let start = 0; start < edits.length; ) {
    let end = start;
    while (edits[end]?.[0] === 0) end++;
    const run = edits.slice(start, end).map((edit) => markLine(edit, ink));
    const change = edits[end];
    if (change === undefined) {
      run.splice(contextLines);
    } else if (run.length > contextLines + 2) {
      run.splice(contextLines, run.length - contextLines - 1, `${ink.note}...${ink.plain}`);
      skipped = true;
    }
    lines.push(...run);
    if (change !== undefined) lines.push(markLine(change, ink));
    start = end + 1;
  }
  return `${legend(ink)}${skipped ? '\n... Skipped lines' : ''}\n\n${lines.join('\n').trimEnd()}`;
}

/** Undefined for two objects that print alike. */
export function showDifference(actual: Printed, expected: Printed): string | undefined {
  const isPrimitive = ({ value }: Printed) => typeof value !== 'object' || value === null;
  const oneLine = !actual.text.includes('\n') && !expected.text.includes('\n');
  if (oneLine && (isPrimitive(actual) || isPrimitive(expected))) return singleLines(actual, expected, inks());
  return actual.text === expected.text ? undefined : byLine(actual, expected, inks());
}
