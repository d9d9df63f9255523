// The REPL: a readline Interface that gathers lines until they make a whole input, and prints its value.
import { codedError } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { AsyncLocalStorage } from '../async_hooks/async_local_storage.ts';
import fs from '../fs/fs.public.ts';
import { process } from '../process/process.ts';
import { Interface, type InterfaceOptions } from '../readline/interface.ts';
import type { Key } from '../readline/keys.ts';
import { wantsColor } from '../util/color_support.ts';
import { type Command, editorCommand, standardCommands } from './commands.ts';
import { complete } from './complete.ts';
import { defineLatest, makeScope } from './context.ts';
import { type Done, evaluate, REPL_MODE_SLOPPY, Recoverable } from './evaluate.ts';
import { uncaughtText, writer } from './printing.ts';

export interface ReplOptions extends Partial<InterfaceOptions> {
  eval?(code: string, context: object, filename: string, done: Done): void;
  writer?(value: unknown): string;
  useColors?: boolean;
  useGlobal?: boolean;
  ignoreUndefined?: boolean;
  replMode?: symbol;
  breakEvalOnSigint?: boolean;
  handleError?(error: unknown): 'print' | 'ignore' | 'unhandled';
}

interface HistoryOptions {
  filePath?: string;
  size?: number;
  removeHistoryDuplicates?: boolean;
  onHistoryFileLoaded?(error: unknown, server: REPLServer): void;
}

/** The REPL whose input is running, however many callbacks later. What that throws must not end the process. */
const evaluating = new AsyncLocalStorage<REPLServer>();
let isCapturing = false;

function raise(error: unknown): never {
  throw error;
}

function captureLateErrors(): void {
  if (isCapturing) return;
  isCapturing = true;
  process.addUncaughtExceptionCaptureCallback((error) => {
    const server = evaluating.getStore();
    if (!server?.sayUncaught(error)) return false;
    server.displayPrompt(true);
    return true;
  });
}

export class REPLServer extends Interface {
  declare context: Record<string, unknown>;
  readonly commands: Record<string, Command> = Object.assign(Object.create(null), standardCommands);
  /** Every input that has run. */
  readonly lines: string[] = [];
  readonly useGlobal: boolean;
  ignoreUndefined: boolean;
  useColors: boolean;
  eval: NonNullable<ReplOptions['eval']>;
  writer: (value: unknown) => string;
  replMode: symbol;
  breakEvalOnSigint: boolean;
  editorMode = false;
  last: unknown;
  lastError: unknown;
  underscoreAssigned = false;
  underscoreErrAssigned = false;
  readonly #handleError: ReplOptions['handleError'];
  #mainPrompt: string;
  #buffered = '';
  // Lines that arrive while an input is awaited wait their turn.
  #waiting: string[] | undefined;
  #warnedOfExit = false;
  #count = 0;

  constructor(given: ReplOptions | string = {}) {
    const options = typeof given === 'string' ? { prompt: given } : given;
    const { input = process.stdin, output = process.stdout } = options as InterfaceOptions;
    if (options.breakEvalOnSigint && options.eval) {
      throw codedError(
        TypeError,
        'ERR_INVALID_REPL_EVAL_CONFIG',
        'Cannot specify both "breakEvalOnSigint" and "eval" for REPL',
      );
    }
    super({ ...options, input, output } as InterfaceOptions);
    this.completer ??= (line, done) => done(null, this.#complete(line));
    this.useGlobal = Boolean(options.useGlobal);
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.useColors = options.useColors ?? (this.terminal && wantsColor(output as object));
    this.eval = options.eval ?? evaluate;
    this.writer = options.writer ?? writer;
    if (this.writer === writer) writer.options.colors = this.useColors;
    this.replMode = options.replMode ?? REPL_MODE_SLOPPY;
    this.breakEvalOnSigint = Boolean(options.breakEvalOnSigint);
    this.#handleError = options.handleError;
    if (this.terminal) this.commands.editor = editorCommand;
    captureLateErrors();
    this.#mainPrompt = this.getPrompt();
    this.resetContext();
    this.on('line', (line: string) => this.#take(line));
    this.on('SIGINT', () => this.#interrupt());
    this.once('close', () => this.#waiting ?? this.emit('exit'));
    this.displayPrompt();
  }

  get inputStream(): unknown {
    return this.input;
  }

  get outputStream(): unknown {
    return this.output;
  }

  createContext(): Record<string, unknown> {
    return makeScope(this);
  }

  resetContext(): void {
    this.context = this.createContext();
    defineLatest(this);
    this.lines.length = 0;
    this.emit('reset', this.context);
  }

  complete(...args: Parameters<NonNullable<InterfaceOptions['completer']>>): void {
    this.completer?.(...args);
  }

  /** In editor mode, Ctrl+D runs what has been typed. */
  override _ttyWrite(text: unknown, key?: Key | null): void {
    if (!this.editorMode || !key?.ctrl || key.name !== 'd') return super._ttyWrite(text, key);
    const code = this.#buffered + this.line;
    this.editorMode = false;
    this.clearLine();
    this.submit(code);
  }

  defineCommand(keyword: string, command: Command | Command['action']): void {
    this.commands[keyword] = typeof command === 'function' ? { action: command } : command;
  }

  override setPrompt(prompt: string): void {
    this.#mainPrompt = prompt;
    super.setPrompt(prompt);
  }

  displayPrompt(preserveCursor?: boolean): void {
    if (this.closed) return;
    if (this.editorMode) super.setPrompt('');
    else super.setPrompt(this.#buffered === '' ? this.#mainPrompt : '| ');
    this.prompt(preserveCursor);
  }

  clearBufferedCommand(): void {
    this.#buffered = '';
  }

  /** The file lists the newest input first. */
  setupHistory(given: string | HistoryOptions = {}, done?: HistoryOptions['onHistoryFileLoaded']): void {
    const options: HistoryOptions = typeof given === 'string' ? { filePath: given } : given;
    const { filePath = '', size = this.historySize, onHistoryFileLoaded = done } = options;
    this.historySize = size;
    this.removeHistoryDuplicates = options.removeHistoryDuplicates ?? this.removeHistoryDuplicates;
    if (filePath.trim() !== '') this.#keepHistoryIn(filePath);
    if (onHistoryFileLoaded !== undefined) nextTick(onHistoryFileLoaded, null, this);
  }

  #keepHistoryIn(filePath: string): void {
    try {
      fs.appendFileSync(filePath, '', { mode: 0o600 });
      this.history = String(fs.readFileSync(filePath)).split(/\r?\n/).filter(Boolean).slice(0, this.historySize);
      this.on('history', (history: string[]) => fs.writeFileSync(filePath, history.join('\n')));
    } catch {
      this.say('\nError: Could not open history file.\nREPL session history will not be persisted.\n');
      this.displayPrompt(true);
    }
  }

  say(text: string): void {
    this.output?.write(text);
  }

  /** False if the program wants the error left unhandled. */
  sayUncaught(error: unknown): boolean {
    const choice = this.#handleError?.(error) ?? 'print';
    if (choice !== 'print') return choice === 'ignore';
    if (!this.underscoreErrAssigned) this.lastError = error;
    this.say(uncaughtText(error, (value) => this.writer(value)));
    return true;
  }

  submit(code: string): void {
    this.#waiting = [];
    const done: Done = (error, ...result) => {
      this.#buffered = error instanceof Recoverable ? `${code}\n` : '';
      if (!error) this.#sayResult(code, result);
      else if (!(error instanceof Recoverable) && !this.sayUncaught(error))
        evaluating.exit(() => nextTick(raise, error));
      const waiting = this.#waiting ?? [];
      this.#waiting = undefined;
      this.displayPrompt();
      for (const line of waiting) this.#take(line);
      if (this.closed && this.#waiting === undefined) this.emit('exit');
    };
    evaluating.run(this, () => this.eval(`${code}\n`, this.context, `REPL${++this.#count}`, done));
  }

  /** An eval function may give no value at all. */
  #sayResult(code: string, result: [unknown?]): void {
    this.lines.push(code);
    if (result.length === 0 || (result[0] === undefined && this.ignoreUndefined)) return;
    if (!this.underscoreAssigned) this.last = result[0];
    this.say(`${this.writer(result[0])}\n`);
  }

  #take(line: string): void {
    this.#warnedOfExit = false;
    if (this.#waiting !== undefined) return void this.#waiting.push(line);
    if (this.editorMode) {
      this.#buffered += `${line}\n`;
      return;
    }
    const [, keyword, rest = ''] = /^\s*\.([a-z]\w*)(?:\s+(.*?))?\s*$/i.exec(line) ?? [];
    if (keyword !== undefined && keyword in this.commands) return this.commands[keyword].action.call(this, rest);
    if (this.#buffered !== '' || (keyword === undefined && line.trim() !== ''))
      return this.submit(this.#buffered + line);
    if (keyword !== undefined) this.say('Invalid REPL keyword\n');
    this.displayPrompt();
  }

  #interrupt(): void {
    const hadInput = this.line !== '' || this.#buffered !== '' || this.#waiting !== undefined || this.editorMode;
    this.editorMode = false;
    this.clearLine();
    this.clearBufferedCommand();
    this.#waiting = undefined;
    if (!hadInput && this.#warnedOfExit) return this.close();
    this.#warnedOfExit = !hadInput;
    if (!hadInput) this.say('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
    this.displayPrompt();
  }

  #complete(line: string): [string[], string] {
    const read = (name: string) => {
      let value: unknown;
      if (/^[A-Za-z_$][\w$]*$/.test(name) && name !== 'await')
        evaluate.call(undefined, `(${name})`, this.context, '', (_, found) => (value = found));
      return value;
    };
    const words = new Set(this.lines.join(' ').match(/[A-Za-z_$][\w$]*/g));
    return complete(line, { commands: Object.keys(this.commands), global: read('globalThis') as object, words, read });
  }
}
