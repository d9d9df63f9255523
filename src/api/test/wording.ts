// How several reporters word a test's place and result.
import { lazy } from '../../engine/lazy.ts';
import { relative } from '../path/posix.ts';
import { process } from '../process/process.ts';
import type { Located, Outcome } from './events.ts';

const inspection = lazy(() => import('../util/inspect.ts'));
const palette = lazy(() => import('../util/inspect/palette.ts'));

export function placeOf({ file, line, column }: Partial<Located> = {}): string {
  return file === undefined ? '<unknown>' : `${relative(process.cwd(), file)}:${line}:${column}`;
}

/** The remark after a result's `#`. */
export function directiveOf({ skip, todo, expectFailure }: Outcome): { word: string; reason: string } | undefined {
  const given = skip || todo || expectFailure;
  if (!given) return undefined;
  return { word: skip ? 'SKIP' : todo ? 'TODO' : 'EXPECTED FAILURE', reason: typeof given === 'string' ? given : '' };
}

export function roundedMs({ details }: Outcome): number {
  return Math.round(details.duration_ms * 1e6) / 1e6;
}

export function tint(text: string, color: string, colors: boolean): string {
  return colors ? palette().paint(text, color) : text;
}

export function titleOf(outcome: Outcome, colors: boolean): string {
  let mark = '✔';
  let color = 'green';
  if (outcome.details.error !== undefined) [mark, color] = outcome.todo ? ['⚠', 'yellow'] : ['✖', 'red'];
  else if (outcome.skip) [mark, color] = ['﹣', 'gray'];
  const directive = directiveOf(outcome);
  const { passed_on_attempt: attempt } = outcome.details;
  const earlier = attempt === undefined ? '' : ` (passed on attempt ${attempt})`;
  const remark = earlier + (directive ? ` # ${directive.reason || directive.word}` : '');
  return `${tint(`${mark} ${outcome.name}`, color, colors)} ${tint(`(${roundedMs(outcome)}ms)`, 'gray', colors)}${remark}`;
}

/** A parent that failed only through its children has nothing to add. */
export function isOwnFailure({ details }: Outcome): boolean {
  return details.error?.failureType !== 'subtestsFailed';
}

export function failureOf(outcome: Outcome, colors: boolean): string {
  const error = inspection().inspect(outcome.details.error?.cause, { colors, breakLength: Infinity });
  return `${titleOf(outcome, colors)}\n  ${error.replaceAll('\n', '\n  ')}\n`;
}
