// What --explore prints: the report on stdout, and its progress on stderr if that is a terminal.
import { process } from '../../api/process/process.ts';
import { isatty } from '../../api/tty/isatty.ts';
import { editScript } from '../../api/util/diff.ts';
import { printable, writeStderr } from '../observe_binding.js';
import type { Run } from './runner.ts';

const barWidth = 30;
const mostLines = 8;
const longestLine = 160;

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function showProgress(text: string): void {
  if (isatty(2)) writeStderr(`\r\x1b[K${text}`);
}

export function progressBar(done: number, total: number, outcomes: number): string {
  const bar = '#'.repeat(Math.round((barWidth * done) / total)).padEnd(barWidth, '.');
  return `[${bar}] ${done}/${total} runs, ${counted(outcomes, 'outcome')}`;
}

export function print(lines: readonly string[]): void {
  showProgress('');
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

function shortened(lines: readonly string[], indent: string): string[] {
  const shown = lines
    .slice(0, mostLines)
    .map((line) => printable(line.length > longestLine ? `${line.slice(0, longestLine)}...` : line));
  if (lines.length > mostLines) shown.push(`... and ${counted(lines.length - mostLines, 'more line')}`);
  return shown.map((line) => indent + line);
}

export const excerpt = (text: string): string[] => shortened(linesOf(text), '    ');

/** The lines of stdout that differ from the usual run's, and any that are new on stderr. */
export function difference(run: Run, usual: Run, exitOnly: boolean): string[] {
  const edits = editScript(linesOf(usual.stdout), linesOf(run.stdout)).filter(([side]) => side !== 0);
  // Where runs are compared by status, their output differs anyway, and only what is new tells anything.
  const shown = exitOnly ? edits.filter(([side]) => side < 0) : edits;
  const usualErrors = new Set(linesOf(usual.stderr));
  const errors = linesOf(run.stderr).filter((line) => line.trim() !== '' && !usualErrors.has(line));
  return [
    ...shortened(
      shown.map(([side, line]) => `${side > 0 ? '-' : '+'} ${line}`),
      '    ',
    ),
    ...(run.ending === usual.ending ? [] : shortened(errors, '    stderr: ')),
  ];
}
