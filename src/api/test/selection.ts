// Which tests run. One that `only` or a name pattern leaves out is not reported at all.
import { optionValues } from '../../engine/options.ts';
import type { Task } from './task.ts';

let patterns: { wanted: RegExp[]; unwanted: RegExp[] } | undefined;

/** A pattern is bare, or written as a literal with flags. */
function patternsOf(option: string): RegExp[] {
  return optionValues(option).map((text) => {
    const literal = /^\/(.*)\/([a-z]*)$/.exec(text);
    return literal === null ? new RegExp(text) : new RegExp(literal[1] as string, literal[2]);
  });
}

function isNamedBy(task: Task, list: RegExp[]): boolean {
  const path = task.path().join(' ');
  if (list.some((pattern) => task.name.search(pattern) >= 0 || path.search(pattern) >= 0)) return true;
  return task.parent?.parent !== undefined && isNamedBy(task.parent, list);
}

function leadsTo(task: Task, test: (task: Task) => boolean): boolean {
  return test(task) || task.children.some((child) => leadsTo(child, test));
}

export function isSelected(task: Task): boolean {
  patterns ??= { wanted: patternsOf('--test-name-pattern'), unwanted: patternsOf('--test-skip-pattern') };
  const { wanted, unwanted } = patterns;
  if (task.parent?.runsOnlyMarked && !task.leadsToOnly) return false;
  if (unwanted.length > 0 && isNamedBy(task, unwanted)) return false;
  return wanted.length === 0 || leadsTo(task, (one) => isNamedBy(one, wanted));
}
