// readline's Interface: lines from a stream, and questions. Everything that needs a terminal loads only for one.
import { AbortError, abortedBy, codedError, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { promisifyCustom } from '../../engine/symbols.ts';
import { nextTick } from '../../engine/ticks.ts';
import {
  type AbortSignalLike,
  validateAbortSignal,
  validateArray,
  validateNumber,
  validateString,
  validateUint32,
} from '../../engine/validate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { EventEmitter, type Listener } from '../events/emitter.ts';
import { Mailbox } from '../events/event_iterator.ts';
import { process } from '../process/process.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { StringDecoder } from '../string_decoder/string_decoder.ts';
import type { Completions } from './completion.ts';
import type { Screen } from './cursor.ts';
import type { Key } from './keys.ts';
import type { Position } from './layout.ts';
import type { LineEditor } from './line_editor.ts';
import { LineSplitter } from './line_splitter.ts';

const editing = lazy(() => import('./line_editor.ts'));
const keyBindings = lazy(() => import('./key_bindings.ts'));
const keypress = lazy(() => import('./keypress.ts'));
const completion = lazy(() => import('./completion.ts'));
const histories = lazy(() => import('./history.ts'));
const abortListener = lazy(() => import('../events/abort_listener.ts'));

type Input = EventEmitter & { pause(): void; resume(): void; isRaw?: boolean; setRawMode?(mode: boolean): void };
type Output = EventEmitter & Screen & { isTTY?: boolean; columns?: number };
type Completer = (line: string, callback: (error: unknown, result: Completions) => void) => unknown;

export interface InterfaceOptions {
  input: Input;
  output?: Output | null | undefined;
  completer?: Completer | undefined;
  terminal?: boolean | undefined;
  history?: string[];
  historySize?: number;
  removeHistoryDuplicates?: boolean;
  prompt?: string;
  crlfDelay?: number;
  escapeCodeTimeout?: number;
  tabSize?: number;
  signal?: AbortSignalLike;
}

interface QuestionOptions {
  signal?: AbortSignalLike;
}

/** What the key bindings need, beyond what programs see. */
interface Internals {
  splitter: LineSplitter;
  /** Closes the interface, failing a question that is awaited. */
  quit(reason: string): void;
}
export let internalsOf: (rl: BaseInterface) => Internals;
let ask: (rl: BaseInterface, query: string, signal: AbortSignalLike | undefined, answer: Answer, fail?: Fail) => void;
type Answer = (line: string) => void;
type Fail = (error: Error) => void;

const isDumbTerminal = (): boolean => process.env.TERM === 'dumb';

function checkOptions(options: InterfaceOptions): void {
  const { completer, history, historySize, escapeCodeTimeout, tabSize, signal } = options;
  if (tabSize !== undefined) validateUint32(tabSize, 'tabSize', 1);
  if (escapeCodeTimeout !== undefined && !Number.isFinite(escapeCodeTimeout)) {
    throw invalidArgValue('input.escapeCodeTimeout', escapeCodeTimeout);
  }
  if (signal) validateAbortSignal(signal, 'options.signal');
  if (history !== undefined) validateArray(history, 'history');
  if (historySize !== undefined) validateNumber(historySize, 'size', 0);
  if (completer !== undefined && typeof completer !== 'function') throw invalidArgValue('completer', completer);
}

/** What the callback and promise interfaces share. */
export abstract class BaseInterface extends EventEmitter {
  input: Input;
  output: Output | null | undefined;
  completer: Completer | undefined;
  terminal: boolean;
  line = '';
  declare cursor: number;
  history: string[];
  historyIndex = -1;
  historySize: number;
  removeHistoryDuplicates: boolean;
  crlfDelay: number;
  escapeCodeTimeout: number;
  tabSize: number;
  isCompletionEnabled = true;
  declare paused?: boolean;
  declare closed?: boolean;
  /** The row of the cursor within the line as last drawn. */
  declare prevRows?: number;
  _prompt: string;
  _oldPrompt = '';
  _questionCallback: Answer | null = null;
  _previousKey: Key | null = null;
  _sawKeyPress = false;
  #failQuestion: Fail | undefined;
  readonly #decoder = new StringDecoder('utf8');
  readonly #splitter = new LineSplitter();
  #lineEditor: LineEditor | undefined;
  #iteration: { iterator: AsyncIterableIterator<string>; mailbox: Mailbox<string>; onLine: Listener } | undefined;

  static {
    internalsOf = (rl) => ({
      splitter: rl.#splitter,
      quit(reason) {
        rl.close();
        rl.#failQuestion?.(new AbortError(reason));
      },
    });
    ask = (rl, ...question) => rl.#ask(...question);
  }

  constructor(input: InterfaceOptions | Input, output?: Output, completer?: Completer, terminal?: boolean) {
    super();
    const options = (input as InterfaceOptions)?.input
      ? (input as InterfaceOptions)
      : { input: input as Input, output, completer, terminal };
    checkOptions(options);
    const settings: InterfaceOptions = options;
    this.input = settings.input;
    this.output = settings.output;
    this.completer = settings.completer;
    this.terminal = Boolean(settings.terminal === undefined ? settings.output?.isTTY : settings.terminal);
    this.history = settings.history ?? [];
    this.historySize = settings.historySize ?? 30;
    this.removeHistoryDuplicates = Boolean(settings.removeHistoryDuplicates);
    this.crlfDelay = Math.max(100, settings.crlfDelay || 0);
    this.escapeCodeTimeout = settings.escapeCodeTimeout ?? 500;
    this.tabSize = settings.tabSize ?? 8;
    this._prompt = settings.prompt === undefined ? '> ' : settings.prompt;
    this.#attach(settings.signal);
  }

  #attach(signal: AbortSignalLike | undefined): void {
    const { input, output } = this;
    const undo: (() => void)[] = [];
    const listen = (emitter: EventEmitter, type: string, listener: Listener): void => {
      emitter.on(type, listener);
      undo.push(() => emitter.removeListener(type, listener));
    };
    listen(input, 'error', (error: unknown) => this.emit('error', error));
    if (this.terminal) {
      keypress().emitKeypressEvents(input, this);
      listen(input, 'keypress', (text: unknown, key: Key) => this._ttyWrite(text, key));
      listen(input, 'end', () => this.#endInput(this.line));
      if (output) listen(output, 'resize', () => this._refreshLine());
      this._setRawMode(true);
      this.cursor = 0;
    } else {
      listen(input, 'data', (data: Buffer) => this._normalWrite(data));
      listen(input, 'end', () => this.#endInput(this.#splitter.partial + this.#decoder.end()));
    }
    if (signal?.aborted) nextTick(() => this.close());
    else if (signal) undo.push(abortListener().addAbortListener(signal, () => this.close())[Symbol.dispose]);
    this.once('close', () => {
      for (const step of undo) step();
    });
    input.resume();
  }

  #endInput(rest: string): void {
    if (rest.length > 0) this.emit('line', rest);
    this.close();
  }

  get #editor(): LineEditor {
    this.#lineEditor ??= new (editing().LineEditor)(this);
    return this.#lineEditor;
  }

  #checkOpen(): void {
    if (this.closed) throw codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
  }

  #ask(query: string, signal: AbortSignalLike | undefined, answer: Answer, fail?: Fail): void {
    this.#checkOpen();
    if (this._questionCallback) {
      this.prompt();
      return;
    }
    const aborts =
      signal &&
      abortListener().addAbortListener(signal, () => {
        this.#takeQuestion();
        this.clearLine();
        fail?.(abortedBy(signal));
      });
    this._oldPrompt = this._prompt;
    this.setPrompt(query);
    this.#failQuestion = fail;
    this._questionCallback = (line) => {
      aborts?.[Symbol.dispose]();
      answer(line);
    };
    this.prompt();
  }

  #takeQuestion(): Answer | null {
    const answer = this._questionCallback;
    if (answer === null) return null;
    this._questionCallback = null;
    this.#failQuestion = undefined;
    this.setPrompt(this._oldPrompt);
    return answer;
  }

  get columns(): number {
    return this.output?.columns || Number.POSITIVE_INFINITY;
  }

  setPrompt(prompt: string): void {
    this._prompt = prompt;
  }

  getPrompt(): string {
    return this._prompt;
  }

  prompt(preserveCursor?: boolean): void {
    if (this.paused) this.resume();
    if (!this.terminal || isDumbTerminal()) {
      this._writeToOutput(this._prompt);
      return;
    }
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  }

  pause(): this | undefined {
    this.#checkOpen();
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  }

  resume(): this | undefined {
    this.#checkOpen();
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  }

  write(data: Buffer | string | undefined, key?: Key): void {
    this.#checkOpen();
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  }

  clearLine(): void {
    if (this.terminal) this._moveCursor(Number.POSITIVE_INFINITY);
    this._writeToOutput('\r\n');
    this.line = '';
    this.cursor = 0;
    this.prevRows = 0;
  }

  getCursorPos(): Position {
    return this._getDisplayPos(this._prompt + this.line.slice(0, this.cursor));
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<string> {
    if (this.#iteration) return this.#iteration.iterator;
    const onLine = (line: string): void => mailbox.put(line);
    const listeners: Record<string, Listener> = {
      line: onLine,
      error: (error: unknown) => mailbox.fail(error),
      close: () => mailbox.close(),
    };
    const mailbox = new Mailbox<string>({
      highWaterMark: 1024,
      lowWaterMark: 1,
      pause: () => this.closed || this.pause(),
      resume: () => this.closed || this.resume(),
      detach: () => {
        for (const [type, listener] of Object.entries(listeners)) this.removeListener(type, listener);
      },
    });
    for (const [type, listener] of Object.entries(listeners)) this.on(type, listener);
    if (this.closed) mailbox.close();
    this.#iteration = { iterator: mailbox.iterator(), mailbox, onLine };
    return this.#iteration.iterator;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  // The rest is undocumented, but prompt libraries call and replace it.

  abstract _tabComplete(lists: boolean): void;

  _setRawMode(mode: boolean): boolean | undefined {
    const wasRaw = this.input.isRaw;
    if (typeof this.input.setRawMode === 'function') this.input.setRawMode(mode);
    return wasRaw;
  }

  _writeToOutput(text: string): void {
    validateString(text, 'stringToWrite');
    this.output?.write(text);
  }

  _normalWrite(data: Buffer | string | undefined): void {
    if (data === undefined) return;
    const lines = this.#splitter.split(this.#decoder.write(data), this.crlfDelay);
    if (this.#isOnlyIterated()) this.#iteration?.mailbox.putAll(lines);
    else for (let i = 0; i < lines.length; i++) this._onLine(lines[i] as string);
  }

  /** Whether nothing but the async iterator could see a 'line' event, so that it can have the lines in bulk. */
  #isOnlyIterated(): boolean {
    if (!this.#iteration || this._events.line !== this.#iteration.onLine || this._questionCallback) return false;
    return this.emit === plainEmit && this._onLine === plainOnLine;
  }

  _onLine(line: string): void {
    if (this._questionCallback === null) this.emit('line', line);
    else this.#takeQuestion()?.(line);
  }

  _ttyWrite(text: unknown, key?: Key | null): void {
    if (isDumbTerminal()) keyBindings().pressKeyOnDumbTerminal(this, text, key ?? {});
    else keyBindings().pressKey(this, this.#editor, text, key ?? {});
  }

  _addHistory(): string {
    return histories().remember(this);
  }

  _getDisplayPos(text: string): Position {
    return this.#editor.positionAfter(text);
  }

  _getCursorPos(): Position {
    return this.getCursorPos();
  }

  _refreshLine(): void {
    this.#editor.redraw();
  }

  _insertString(text: string): void {
    this.#editor.insert(text);
  }

  _moveCursor(distance: number): void {
    this.#editor.move(distance);
  }

  _wordLeft(): void {
    this._moveCursor(-this.#editor.wordBefore());
  }

  _wordRight(): void {
    this._moveCursor(this.#editor.wordAfter());
  }

  _deleteLeft(): void {
    this.#editor.erase(this.#editor.characterBefore(), 0);
  }

  _deleteRight(): void {
    this.#editor.erase(0, this.#editor.characterAfter());
  }

  _deleteWordLeft(): void {
    this.#editor.erase(this.#editor.wordBefore(), 0);
  }

  _deleteWordRight(): void {
    this.#editor.erase(0, this.#editor.wordAfter(/^(?:\s+|\W+|\w+)\s*/));
  }

  _deleteLineLeft(): void {
    this.#editor.kill(this.cursor, 0);
  }

  _deleteLineRight(): void {
    this.#editor.kill(0, this.line.length - this.cursor);
  }

  _line(): void {
    this.#editor.submit();
  }

  _historyNext(): void {
    this.#editor.browse(-1);
  }

  _historyPrev(): void {
    this.#editor.browse(1);
  }
}

const { emit: plainEmit, _onLine: plainOnLine } = BaseInterface.prototype;

/** Input is paused while the completer works, so that the line cannot change under it. */
export function complete(rl: BaseInterface, lists: boolean, run: Completer): void {
  rl.pause();
  run(rl.line.slice(0, rl.cursor), (error, result) => {
    if (rl.closed) return;
    rl.resume();
    if (error) completion().showFailure(rl, error);
    else completion().applyCompletions(rl, result, lists);
  });
}

export function questionPromise(
  rl: BaseInterface,
  query: string,
  options: QuestionOptions | undefined,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const signal = options?.signal || undefined;
    validateAbortSignal(signal, 'options.signal');
    if (signal?.aborted) reject(abortedBy(signal));
    else ask(rl, query, signal, resolve, reject);
  });
}

class CallbackInterface extends BaseInterface {
  question(query: string, options?: QuestionOptions | Answer | null, callback?: Answer): void {
    const answer = typeof options === 'function' ? options : callback;
    const signal = (typeof options === 'object' && options?.signal) || undefined;
    validateAbortSignal(signal, 'options.signal');
    if (!signal?.aborted && typeof answer === 'function') ask(this, query, signal, answer);
  }

  /** A completer that takes one argument returns its result. */
  override _tabComplete(lists: boolean): void {
    const completer = this.completer as Completer;
    complete(this, lists, (line, done) =>
      completer.length === 2 ? completer.call(this, line, done) : done(null, Reflect.apply(completer, this, [line])),
    );
  }
}

Object.assign(CallbackInterface.prototype.question, {
  [promisifyCustom]: function question(this: BaseInterface, query: string, options?: QuestionOptions) {
    return questionPromise(this, query, options);
  },
});

export const Interface = legacyClass(CallbackInterface, 'Interface');
export type Interface = CallbackInterface;
