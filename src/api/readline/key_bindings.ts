// What each key does to the line being edited.
import { process } from '../process/process.ts';
import { clearScreenDown, cursorTo } from './cursor.ts';
import { type BaseInterface, internalsOf } from './interface.ts';
import type { Key } from './keys.ts';
import type { LineEditor } from './line_editor.ts';
import { splitLines } from './line_splitter.ts';

type Action = (rl: BaseInterface, editor: LineEditor) => void;
const bindings = (actions: Record<string, Action>): Map<string | undefined, Action> => new Map(Object.entries(actions));

const toStart: Action = (rl) => rl._moveCursor(Number.NEGATIVE_INFINITY);
const toEnd: Action = (rl) => rl._moveCursor(Number.POSITIVE_INFINITY);
const back: Action = (rl, editor) => rl._moveCursor(-editor.characterBefore());
const forward: Action = (rl, editor) => rl._moveCursor(editor.characterAfter());

function interrupt(rl: BaseInterface): void {
  if (rl.listenerCount('SIGINT') > 0) rl.emit('SIGINT');
  else internalsOf(rl).quit('Aborted with Ctrl+C');
}

function endInput(rl: BaseInterface): void {
  internalsOf(rl).quit('Aborted with Ctrl+D');
}

function suspend(rl: BaseInterface): void {
  if (rl.listenerCount('SIGTSTP') > 0) {
    rl.emit('SIGTSTP');
    return;
  }
  process.once('SIGCONT', () => {
    if (!rl.paused) {
      rl.pause();
      rl.emit('SIGCONT');
    }
    rl._setRawMode(true);
    rl._refreshLine();
  });
  rl._setRawMode(false);
  process.kill(process.pid, 'SIGTSTP');
}

const withControlAndShift = bindings({
  backspace: (rl) => rl._deleteLineLeft(),
  delete: (rl) => rl._deleteLineRight(),
});

const withControl = bindings({
  a: toStart,
  b: back,
  c: interrupt,
  d: (rl) => (rl.line === '' ? endInput(rl) : rl._deleteRight()),
  e: toEnd,
  f: forward,
  h: (rl) => rl._deleteLeft(),
  k: (rl) => rl._deleteLineRight(),
  l(rl) {
    cursorTo(rl.output, 0, 0);
    clearScreenDown(rl.output);
    rl._refreshLine();
  },
  n: (rl) => rl._historyNext(),
  p: (rl) => rl._historyPrev(),
  u: (rl) => rl._deleteLineLeft(),
  w: (rl) => rl._deleteWordLeft(),
  y: (_, editor) => editor.yank(),
  z: suspend,
  backspace: (rl) => rl._deleteWordLeft(),
  delete: (rl) => rl._deleteWordRight(),
  left: (rl) => rl._wordLeft(),
  right: (rl) => rl._wordRight(),
});

const withMeta = bindings({
  b: (rl) => rl._wordLeft(),
  d: (rl) => rl._deleteWordRight(),
  f: (rl) => rl._wordRight(),
  y: (_, editor) => editor.yankOlder(),
  backspace: (rl) => rl._deleteWordLeft(),
  delete: (rl) => rl._deleteWordRight(),
});

const alone = bindings({
  escape() {},
  backspace: (rl) => rl._deleteLeft(),
  delete: (rl) => rl._deleteRight(),
  left: back,
  right: forward,
  home: toStart,
  end: toEnd,
  up: (rl) => rl._historyPrev(),
  down: (rl) => rl._historyNext(),
});

/** Control-underscore and control-caret, which have no key names. */
const bySequence = bindings({
  '\x1f': (_, editor) => editor.undo(),
  '\x1e': (_, editor) => editor.redo(),
});

/** Returns whether the key ends the line. The '\n' of a '\r\n' does not end a second one. */
function endsLine(rl: BaseInterface, key: Key): boolean {
  const { splitter } = internalsOf(rl);
  const followsReturn = splitter.endsReturn(rl.crlfDelay);
  if (key.name === 'return') splitter.returnSeenAt = Date.now();
  return key.name === 'return' || (key.name === 'enter' && !followsReturn);
}

function type(rl: BaseInterface, text: string): void {
  const lines = splitLines(text);
  const rest = lines.pop() as string;
  for (const line of lines) {
    rl._insertString(line);
    rl._line();
  }
  if (rest !== '') rl._insertString(rest);
}

export function pressKey(rl: BaseInterface, editor: LineEditor, text: unknown, key: Key): void {
  const previous = rl._previousKey;
  rl._previousKey = key;
  if (!key.meta || key.name !== 'y') editor.isYanking = false;
  if ((key.name === 'up' || key.name === 'down') && !key.ctrl && !key.meta && !key.shift) {
    editor.searchPrefix ??= rl.line.slice(0, rl.cursor);
  } else if (editor.searchPrefix !== null) {
    editor.searchPrefix = null;
    if (rl.historyIndex === rl.history.length) rl.historyIndex = -1;
  }

  const table = key.ctrl ? (key.shift ? withControlAndShift : withControl) : key.meta ? withMeta : alone;
  const action = bySequence.get(key.sequence?.[0]) ?? table.get(key.name);
  if (table === alone && endsLine(rl, key)) rl._line();
  else if (action) action(rl, editor);
  else if (table !== alone || key.name === 'enter') return;
  else if (key.name === 'tab' && rl.completer && rl.isCompletionEnabled) rl._tabComplete(previous?.name === 'tab');
  else if (typeof text === 'string') type(rl, text);
}

/** A dumb terminal cannot move its cursor, so the line can only grow. */
export function pressKeyOnDumbTerminal(rl: BaseInterface, text: unknown, key: Key): void {
  if (key.name === 'escape') return;
  if (key.ctrl && key.name === 'c') {
    interrupt(rl);
  } else if (key.ctrl && key.name === 'd') {
    endInput(rl);
  } else if (endsLine(rl, key)) {
    rl._line();
  } else if (key.name !== 'enter' && typeof text === 'string' && text !== '') {
    rl.line += text;
    rl.cursor += text.length;
    rl._writeToOutput(text);
  }
}
