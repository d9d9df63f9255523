// Edits an interface's line on a terminal. It calls back through the interface's underscored methods, because programs
// replace those: `_writeToOutput`, above all, to hide a password.
import { clearScreenDown, cursorTo, moveCursor } from './cursor.ts';
import { recall } from './history.ts';
import type { BaseInterface } from './interface.ts';
import { endOf, type Position } from './layout.ts';

interface Snapshot {
  line: string;
  cursor: number;
}

const undoLimit = 2048;
const killLimit = 32;

const isLowSurrogate = (unit: number): boolean => (unit & 0xfc00) === 0xdc00;

export class LineEditor {
  readonly #rl: BaseInterface;
  readonly #undone: Snapshot[] = [];
  readonly #done: Snapshot[] = [];
  /** Text that was cut, newest first. */
  readonly #killed: string[] = [];
  #killIndex = 0;
  isYanking = false;
  /** What was typed before the arrow keys began to search the history. */
  searchPrefix: string | null = null;

  constructor(rl: BaseInterface) {
    this.#rl = rl;
  }

  positionAfter(text: string): Position {
    return endOf(text, this.#rl.columns, this.#rl.tabSize);
  }

  redraw(): void {
    const rl = this.#rl;
    const text = rl._prompt + rl.line;
    const end = rl._getDisplayPos(text);
    const cursor = rl.getCursorPos();
    moveCursor(rl.output, 0, -(rl.prevRows || 0));
    cursorTo(rl.output, 0);
    clearScreenDown(rl.output);
    rl._writeToOutput(text);
    // A terminal starts the next row only when there is something to put on it.
    if (end.cols === 0) rl._writeToOutput(' ');
    cursorTo(rl.output, cursor.cols);
    if (end.rows > cursor.rows) moveCursor(rl.output, 0, cursor.rows - end.rows);
    rl.prevRows = cursor.rows;
  }

  move(distance: number): void {
    if (distance === 0) return;
    const rl = this.#rl;
    const from = rl.getCursorPos();
    rl.cursor = Math.max(0, Math.min(rl.line.length, rl.cursor + distance));
    const to = rl.getCursorPos();
    if (from.rows === to.rows) moveCursor(rl.output, to.cols - from.cols, 0);
    else rl._refreshLine();
  }

  // The sizes, in code units, of the pieces beside the cursor.

  characterBefore(): number {
    const { line, cursor } = this.#rl;
    if (cursor <= 0) return 0;
    return cursor > 1 && isLowSurrogate(line.charCodeAt(cursor - 1)) ? 2 : 1;
  }

  characterAfter(): number {
    const { line, cursor } = this.#rl;
    return (line.codePointAt(cursor) ?? 0) > 0xffff ? 2 : 1;
  }

  wordBefore(): number {
    const { line, cursor } = this.#rl;
    const end = line.slice(0, cursor).trimEnd().length;
    const sameKind = /\w/.test(line[end - 1] ?? '') ? /\w/ : /[^\w\s]/;
    let start = end;
    while (start > 0 && sameKind.test(line[start - 1] as string)) start--;
    return cursor - start;
  }

  wordAfter(pattern = /^(?:\s+|[^\w\s]+|\w+)\s*/): number {
    const { line, cursor } = this.#rl;
    return pattern.exec(line.slice(cursor))?.[0].length ?? 0;
  }

  #checkpoint(): void {
    const { line, cursor } = this.#rl;
    if (this.#done.push({ line, cursor }) > undoLimit) this.#done.shift();
  }

  #show({ line, cursor }: Snapshot): void {
    Object.assign(this.#rl, { line, cursor })._refreshLine();
  }

  /** Replaces the given amounts of text before and after the cursor, and returns what was there. */
  #replace(before: number, after: number, text = ''): string {
    const { line, cursor } = this.#rl;
    const [start, end] = [cursor - before, cursor + after];
    this.#show({ line: line.slice(0, start) + text + line.slice(end), cursor: start + text.length });
    return line.slice(start, end);
  }

  insert(text: string): void {
    const rl = this.#rl;
    this.#checkpoint();
    if (rl.cursor < rl.line.length) {
      this.#replace(0, 0, text);
      return;
    }
    // Measuring the line for each character of a paste would take quadratic time.
    const row = rl.isCompletionEnabled ? rl.getCursorPos().rows : null;
    rl.line += text;
    rl.cursor += text.length;
    if (row !== null && rl.getCursorPos().rows > row) rl._refreshLine();
    else rl._writeToOutput(text);
  }

  erase(before: number, after: number): void {
    const { line, cursor } = this.#rl;
    if (before === 0 && (after === 0 || cursor >= line.length)) return;
    this.#checkpoint();
    this.#replace(before, after);
  }

  kill(before: number, after: number): void {
    this.#checkpoint();
    const text = this.#replace(before, after);
    if (text === '' || text === this.#killed[0]) return;
    if (this.#killed.unshift(text) > killLimit) this.#killed.pop();
    this.#killIndex = 0;
  }

  yank(): void {
    const text = this.#killed[this.#killIndex];
    if (text === undefined) return;
    this.isYanking = true;
    this.#rl._insertString(text);
  }

  /** Swaps the text just yanked for the one killed before it. */
  yankOlder(): void {
    if (!this.isYanking || this.#killed.length < 2) return;
    const yanked = this.#killed[this.#killIndex] as string;
    this.#killIndex = (this.#killIndex + 1) % this.#killed.length;
    this.#replace(yanked.length, 0, this.#killed[this.#killIndex]);
  }

  #travel(from: Snapshot[], to: Snapshot[]): void {
    const snapshot = from.pop();
    if (!snapshot) return;
    to.push({ line: this.#rl.line, cursor: this.#rl.cursor });
    this.#show(snapshot);
  }

  undo(): void {
    this.#travel(this.#done, this.#undone);
  }

  redo(): void {
    this.#travel(this.#undone, this.#done);
  }

  browse(step: 1 | -1): void {
    const line = recall(this.#rl, step, this.searchPrefix ?? '');
    if (line === null) return;
    this.#checkpoint();
    this.#show({ line, cursor: line.length });
  }

  submit(): void {
    const line = this.#rl._addHistory();
    this.#done.length = this.#undone.length = 0;
    this.#rl.clearLine();
    this.#rl._onLine(line);
  }
}
