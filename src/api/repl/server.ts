// The REPL: a readline Interface that gathers lines until they make a whole input, and prints its value.
import { Console } from '../console/console_class.ts';
import fs from '../fs/fs.public.ts';
import { workingDirectory } from '../module/locations.ts';
import { makeRequire, moduleAt } from '../module/require_function.ts';
import { exposeBuiltins } from '../module/string_input.ts';
import { process } from '../process/process.ts';
import { Interface, type InterfaceOptions } from '../readline/interface.ts';
import { wantsColor } from '../util/color_support.ts';
import { inspect } from '../util/inspect.ts';
import { isNativeError } from '../util/types.ts';
import { createContext } from '../vm/contexts.ts';
import { runInContext } from '../vm/script.ts';
import { type Command, standardCommands } from './commands.ts';
import { complete } from './complete.ts';
import { type Done, evaluate, Recoverable } from './evaluate.ts';

export interface ReplOptions extends Partial<InterfaceOptions> {
  eval?(code: string, context: object, filename: string, done: Done): void;
  writer?(value: unknown): string;
  useColors?: boolean;
  useGlobal?: boolean;
  ignoreUndefined?: boolean;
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
  #mainPrompt: string;
  #buffered = '';
  // Lines that arrive while an input is awaited wait their turn.
  #waiting: string[] | undefined;
  #warnedOfExit = false;
  #count = 0;

  constructor(given: ReplOptions | string = {}) {
    const options = typeof given === 'string' ? { prompt: given } : given;
    const { input = process.stdin, output = process.stdout } = options as InterfaceOptions;
    super({ ...options, input, output } as InterfaceOptions);
    this.completer ??= (line, done) => done(null, this.#complete(line));
    this.useGlobal = Boolean(options.useGlobal);
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.useColors = options.useColors ?? (this.terminal && wantsColor(output as object));
    this.eval = options.eval ?? evaluate;
    this.writer = options.writer ?? ((value) => inspect(value, { colors: this.useColors, showProxy: true }));
    this.#mainPrompt = this.getPrompt();
    this.resetContext();
    this.on('line', (line: string) => this.#take(line));
    this.on('SIGINT', () => this.#interrupt());
    this.once('close', () => this.#waiting ?? this.emit('exit'));
    this.displayPrompt();
  }

  resetContext(): void {
    const scope = this.useGlobal ? globalThis : this.#newContext();
    const module = moduleAt(`${workingDirectory()}<repl>`, '<repl>');
    this.context = Object.assign(scope, { module, require: makeRequire(module) });
    exposeBuiltins(scope);
    this.lines.length = 0;
    this.emit('reset', this.context);
  }

  /** It has the language's own globals, and shares the rest with the main context. */
  #newContext(): object {
    const context = createContext();
    const own: object = runInContext('globalThis', context) as object;
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(globalThis))) {
      if (!(name in own)) Object.defineProperty(context, name, property);
    }
    return Object.assign(context, { global: own, console: Reflect.construct(Console, [this.output]) });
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
    super.setPrompt(this.#buffered === '' ? this.#mainPrompt : '| ');
    this.prompt(preserveCursor);
  }

  clearBufferedCommand(): void {
    this.#buffered = '';
  }

  /** The file lists the newest input first. */
  setupHistory(
    given: string | { filePath: string; size?: number },
    done?: (error: unknown, server: this) => void,
  ): void {
    const { filePath, size = this.historySize } = typeof given === 'string' ? { filePath: given } : given;
    this.historySize = size;
    try {
      fs.appendFileSync(filePath, '', { mode: 0o600 });
      this.history = String(fs.readFileSync(filePath)).split(/\r?\n/).filter(Boolean).slice(0, size);
      this.on('history', (history: string[]) => fs.writeFileSync(filePath, history.join('\n')));
    } catch {
      this.say('\nError: Could not open history file.\nREPL session history will not be persisted.\n');
      this.displayPrompt(true);
    }
    done?.(null, this);
  }

  say(text: string): void {
    this.output?.write(text);
  }

  /** Shows an error without the REPL's own frames. */
  sayUncaught(error: unknown): void {
    if (isNativeError(error) && typeof error.stack === 'string') {
      const stack = error.stack.replace(/^REPL\d+:\d+\n/, '').replace(/\n {4}at (REPL\d+|.*node:internal)[\s\S]*/, '');
      Reflect.set(error, 'stack', stack);
    }
    Reflect.set(this.context, '_error', error);
    const text = this.writer(error).replace(/^\[([\s\S]*)\]( \{[\s\S]*)?$/, isNativeError(error) ? '$1$2' : '$&');
    this.say(`Uncaught${/^.*\n *\^/.test(text) ? '\n' : ' '}${text}\n`);
  }

  submit(code: string): void {
    this.#waiting = [];
    this.eval(`${code}\n`, this.context, `REPL${++this.#count}`, (error, result) => {
      this.#buffered = error instanceof Recoverable ? `${code}\n` : '';
      if (!error) this.#sayResult(code, result);
      else if (!(error instanceof Recoverable)) this.sayUncaught(error);
      const waiting = this.#waiting ?? [];
      this.#waiting = undefined;
      this.displayPrompt();
      for (const line of waiting) this.#take(line);
      if (this.closed && this.#waiting === undefined) this.emit('exit');
    });
  }

  #sayResult(code: string, result: unknown): void {
    this.lines.push(code);
    Reflect.set(this.context, '_', result);
    if (result !== undefined || !this.ignoreUndefined) this.say(`${this.writer(result)}\n`);
  }

  #take(line: string): void {
    this.#warnedOfExit = false;
    if (this.#waiting !== undefined) return void this.#waiting.push(line);
    const [, keyword, rest = ''] = /^\s*\.([a-z]\w*)(?:\s+(.*?))?\s*$/i.exec(line) ?? [];
    if (keyword !== undefined && keyword in this.commands) return this.commands[keyword].action.call(this, rest);
    if (this.#buffered !== '' || (keyword === undefined && line.trim() !== ''))
      return this.submit(this.#buffered + line);
    if (keyword !== undefined) this.say('Invalid REPL keyword\n');
    this.displayPrompt();
  }

  #interrupt(): void {
    const hadInput = this.line !== '' || this.#buffered !== '' || this.#waiting !== undefined;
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
        evaluate(`(${name})`, this.context, '', (_, found) => (value = found));
      return value;
    };
    const words = new Set(this.lines.join(' ').match(/[A-Za-z_$][\w$]*/g));
    return complete(line, { commands: Object.keys(this.commands), global: read('globalThis') as object, words, read });
  }
}
