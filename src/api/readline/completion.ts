// Tab completion. One press completes as far as the candidates agree, and a second lists them.
import { inspect } from '../util/inspect.ts';
import type { BaseInterface } from './interface.ts';
import { tabulate } from './layout.ts';

export type Completions = [candidates: string[], completed: string];

function commonPrefix(words: string[]): string {
  return words.reduce((prefix, word) => {
    let length = 0;
    while (length < prefix.length && prefix[length] === word[length]) length++;
    return prefix.slice(0, length);
  }, words[0] ?? '');
}

export function showFailure(rl: BaseInterface, error: unknown): void {
  rl._writeToOutput(`Tab completion error: ${inspect(error)}`);
}

export function applyCompletions(rl: BaseInterface, [candidates, completed]: Completions, lists: boolean): void {
  if (!candidates || candidates.length === 0) return;
  const prefix = commonPrefix(candidates.filter((candidate) => candidate !== ''));
  if (prefix.startsWith(completed) && prefix.length > completed.length) {
    rl._insertString(prefix.slice(completed.length));
  } else if (!completed.startsWith(prefix)) {
    // The completer has corrected what was typed, as in its case.
    const start = rl.cursor - completed.length;
    rl.line = rl.line.slice(0, start) + prefix + rl.line.slice(rl.cursor);
    rl.cursor = start + prefix.length;
    rl._refreshLine();
  } else if (lists) {
    rl._writeToOutput(tabulate(candidates, rl.columns));
    rl._refreshLine();
  }
}
