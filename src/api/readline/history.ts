// The lines entered earlier, newest first. They live on the interface, where programs read and replace them.
import type { BaseInterface } from './interface.ts';

/** Returns the line to report, which a 'history' listener cannot change. */
export function remember(rl: BaseInterface): string {
  const { line, history } = rl;
  if (rl.historySize === 0 || line.trim() === '') return line;
  if (history[0] !== line) {
    const duplicate = rl.removeHistoryDuplicates ? history.indexOf(line) : -1;
    if (duplicate >= 0) history.splice(duplicate, 1);
    history.unshift(line);
    if (history.length > rl.historySize) history.pop();
  }
  rl.historyIndex = -1;
  rl.emit('history', history);
  return line;
}

/** Steps to the next older (1) or newer (-1) entry that starts with `prefix`. Null if there is nowhere to go. */
export function recall(rl: BaseInterface, step: 1 | -1, prefix: string): string | null {
  const { history } = rl;
  if (step > 0 ? history.length === 0 || rl.historyIndex >= history.length : rl.historyIndex < 0) return null;
  for (rl.historyIndex += step; rl.historyIndex >= 0 && rl.historyIndex < history.length; rl.historyIndex += step) {
    const entry = history[rl.historyIndex] as string;
    if (entry.startsWith(prefix) && entry !== rl.line) return entry;
  }
  return prefix;
}
