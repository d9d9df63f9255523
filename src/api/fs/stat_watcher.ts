// fs.watchFile, which polls. All the listeners for one path share a watcher.
import { invalidArgType } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateUint32 } from '../../engine/validate.ts';
import { EventEmitter } from '../events/emitter.ts';
import { resolve } from '../path/posix.ts';
import { clearTimeout, maxDelay, setTimeout, type Timeout } from '../timers/timeouts.ts';
import { type Options, pathText, toPath } from './arguments.ts';
import { type AnyStats, stat, zeroStats } from './stats.ts';

// Not atime: reading a file is no change.
const compared = ['ctimeMs', 'mtimeMs', 'birthtimeMs', 'size', 'mode', 'uid', 'gid', 'ino', 'dev'] as const;

const watchers = new Map<string, StatWatcher>();

class StatWatcher extends EventEmitter {
  readonly #path: string;
  readonly #bigint: boolean;
  readonly #timer: Timeout;
  #stopped = false;
  /** The last that was seen while the file existed. */
  #previous: AnyStats | undefined;
  #previousError: unknown;

  constructor(path: string, intervalMs: number, bigint: boolean) {
    super();
    this.#path = path;
    this.#bigint = bigint;
    this.#timer = setTimeout(() => this.#poll(), Math.min(intervalMs, maxDelay));
    this.#poll();
  }

  #poll(): void {
    stat(this.#path, { bigint: this.#bigint }).queue((error, current) => {
      if (this.#stopped) return;
      this.#timer.refresh();
      const previous = this.#previous;
      const code = (error as { code?: string } | null)?.code;
      const changed =
        code !== this.#previousError || (previous && current && compared.some((key) => previous[key] !== current[key]));
      this.#previousError = code;
      this.#previous = current ?? previous;
      if (changed) this.emit('change', current ?? zeroStats(this.#bigint), previous ?? zeroStats(this.#bigint));
    });
  }

  stop(): void {
    if (this.#stopped) return;
    this.#stopped = true;
    clearTimeout(this.#timer);
    watchers.delete(this.#path);
    nextTick(() => this.emit('stop'));
  }

  ref(): this {
    this.#timer.ref();
    return this;
  }

  unref(): this {
    this.#timer.unref();
    return this;
  }
}

export function watchFile(path: unknown, given: unknown, last: unknown): StatWatcher {
  const file = resolve(pathText(toPath(path)));
  const hasOptions = typeof given === 'object' && given !== null;
  const listener = hasOptions ? last : (given ?? last);
  if (typeof listener !== 'function') throw invalidArgType('listener', 'function', listener);
  let watcher = watchers.get(file);
  if (watcher === undefined) {
    const { interval = 5007, persistent = true, bigint } = (hasOptions ? given : {}) as Options;
    validateUint32(interval, 'interval');
    watcher = new StatWatcher(file, interval, Boolean(bigint));
    if (!persistent) watcher.unref();
    watchers.set(file, watcher);
  }
  return watcher.on('change', listener as () => void);
}

export function unwatchFile(path: unknown, listener: unknown): void {
  const watcher = watchers.get(resolve(pathText(toPath(path))));
  if (typeof listener === 'function') watcher?.removeListener('change', listener as () => void);
  else watcher?.removeAllListeners('change');
  if (watcher?.listenerCount('change') === 0) watcher.stop();
}
