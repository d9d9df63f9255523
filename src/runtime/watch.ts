// --watch: runs the program in a child, and again whenever a file that it loaded changes. The child
// appends each such file's path to a list, whose name it finds in the environment.

import type { ChildProcess } from '../api/child_process/child.ts';
import childProcess from '../api/child_process/child_process.public.ts';
import fs from '../api/fs/fs.public.ts';
import os from '../api/os/os.public.ts';
import { dirname, join, resolve } from '../api/path/posix.ts';
import { process } from '../api/process/process.ts';
import { clearTimeout, setTimeout, type Timeout } from '../api/timers/timeouts.ts';
import { styleText } from '../api/util/style_text.ts';
import { loadBuiltin } from '../engine/builtins.ts';
import { atExit } from '../engine/lifecycle.ts';
import { hasFlag, optionValue, optionValues } from '../engine/options.ts';

// Editors save in several steps.
const quietMs = 100;

function withoutWatchOptions(words: readonly string[]): string[] {
  return words.filter(
    (word, index) => !word.startsWith('--watch') && !/^--watch-(path|kill-signal)$/.test(words[index - 1]),
  );
}

function say(color: string, text: string): void {
  process.stdout.write(`${styleText(color, text)}\n`);
}

class Supervisor {
  readonly #files = new Set<string>();
  readonly #folders = new Set<string>();
  readonly #label = `'${process.argv.slice(1).join(' ')}'`;
  readonly #list: string;
  #child: ChildProcess | undefined;
  /** The file that has changed, from then until the restart. */
  #cause: string | undefined;
  #timer: Timeout | undefined;

  constructor() {
    const folder = String(fs.mkdtempSync(join(os.tmpdir(), 'rondo-watch-')));
    atExit(() => fs.rmSync(folder, { recursive: true, force: true }));
    this.#list = join(folder, 'files');
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => this.#stop(signal));
    const paths = optionValues('--watch-path');
    for (const path of paths) this.#watchTree(resolve(path));
    if (paths.length > 0) return;
    fs.watch(folder, () => this.#watchFiles(String(fs.readFileSync(this.#list)).split('\0').slice(0, -1)));
    this.#watchFiles([...process.argv.slice(1, 2), ...optionValues('--env-file')].map((path) => resolve(path)));
  }

  #watchTree(root: string): void {
    const folder = fs.statSync(root)?.isDirectory() ? root : dirname(root);
    fs.watch(root, { recursive: true }, (_event: string, name: string | null) =>
      this.#changed(join(folder, name ?? '')),
    );
  }

  /** By folder, because many editors replace a file instead of writing to it. */
  #watchFiles(files: string[]): void {
    for (const file of files) {
      this.#files.add(file);
      const folder = dirname(file);
      if (this.#folders.has(folder) || !fs.existsSync(folder)) continue;
      this.#folders.add(folder);
      fs.watch(folder, (_event: string, name: string) => {
        const path = join(folder, name);
        if (this.#files.has(path)) this.#changed(path);
      });
    }
  }

  #changed(path: string): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#cause = path;
      if (this.#child === undefined) this.run();
      else this.#child.kill(optionValue('--watch-kill-signal'));
    }, quietMs);
  }

  #stop(signal: string): void {
    if (this.#child === undefined) return process.exit(0);
    this.#child.removeAllListeners('exit').once('exit', (code: number | null) => process.exit(code ?? 0));
    this.#child.kill(signal);
  }

  run(): void {
    if (this.#cause !== undefined) {
      if (process.stdout.isTTY && !hasFlag('--watch-preserve-output')) process.stdout.write('\x1bc');
      say('blue', `Change detected in '${this.#cause}'`);
      say('green', `Restarting ${this.#label}`);
    }
    this.#cause = undefined;
    fs.writeFileSync(this.#list, '');
    const args = [...withoutWatchOptions(process.execArgv), ...process.argv.slice(1)];
    const env = { ...process.env, RONDO_WATCH_LIST: this.#list };
    this.#child = childProcess.spawn(process.execPath, args, { stdio: 'inherit', env });
    this.#child.once('exit', (code: number | null) => {
      this.#child = undefined;
      if (this.#cause !== undefined) return this.run();
      const [color, outcome] = code === 0 ? ['blue', 'Completed'] : ['red', 'Failed'];
      say(color, `${outcome} running ${this.#label}. Waiting for file changes before restarting...`);
    });
  }
}

export function start(): void {
  new Supervisor().run();
}

/** In the child. */
export function reportLoadedFiles(list: string): void {
  const { fileURLToPath } = loadBuiltin('url') as typeof import('../api/url/file_url.ts');
  const { registerHooks } = loadBuiltin('module') as { registerHooks(hooks: object): void };
  registerHooks({
    load(url: string, context: object, nextLoad: (url: string, context: object) => unknown) {
      // The list is gone if this process has outlived the supervisor.
      if (url.startsWith('file:') && fs.existsSync(list)) fs.appendFileSync(list, `${fileURLToPath(url)}\0`);
      return nextLoad(url, context);
    },
  });
}
