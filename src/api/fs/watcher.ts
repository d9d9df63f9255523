// fs.watch.
import { asResource } from '../../engine/async_context.ts';
import type { SystemError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateBoolean } from '../../engine/validate.ts';
import { Buffer, FastBuffer } from '../buffer/buffer.ts';
import { EventEmitter } from '../events/emitter.ts';
import { type ActiveHandle, handleClosed, handleOpened } from '../process/resources.ts';
import { type EncodingOptions, encodeBytes, type Path, pathText, toOptions, toPath } from './arguments.ts';
import { stat } from './stats.ts';
import { closeWatch, setWatchReferenced, startWatch } from './watch_binding.js';
import { toIgnoreFilter } from './watch_filter.ts';
import type { TreeListener } from './watched_tree.ts';

const trees = lazy(() => import('./watched_tree.ts'));

interface Source {
  setReferenced(referenced: boolean): void;
  close(): void;
}

function watchOne(path: Path, listener: TreeListener): Source {
  const handle = startWatch(path, (renamed, raw) => {
    let name: Buffer = new FastBuffer(raw);
    // An event on the directory itself.
    if (name.length === 1 && name[0] === 0x2e) {
      const whole = Buffer.from(path);
      name = whole.subarray(whole.lastIndexOf(0x2f) + 1);
    }
    if (!listener.ignores(name)) listener.changed(renamed, name);
  });
  return { setReferenced: (wanted) => setWatchReferenced(handle, wanted), close: () => closeWatch(handle) };
}

export class FSWatcher extends EventEmitter {
  #source: Source | undefined;
  #forgetSignal: (() => void) | undefined;
  #referenced = false;
  #handle!: ActiveHandle;

  constructor(path: Path, options: EncodingOptions) {
    super();
    const { encoding, signal } = options;
    const persistent = Boolean(options.persistent ?? true);
    const recursive = options.recursive || false;
    const throwIfNoEntry = options.throwIfNoEntry ?? true;
    validateBoolean(recursive, 'options.recursive');
    validateBoolean(throwIfNoEntry, 'options.throwIfNoEntry');
    const ignores = toIgnoreFilter(options.ignore);
    const listener: TreeListener = {
      ignores: (name) => ignores(name.toString()),
      changed: (renamed, name) => {
        if (this.#source) this.emit('change', renamed ? 'rename' : 'change', encodeBytes(name, encoding));
      },
      failed: (error) => this.emit('error', error),
    };
    try {
      const isTree = recursive && stat(path).sync()?.isDirectory();
      this.#source = asResource('FSEVENTWRAP', { hasRef: () => this.#source !== undefined && this.#referenced }, () =>
        isTree ? new (trees().WatchedTree)(path, listener) : watchOne(path, listener),
      );
    } catch (thrown) {
      const error = thrown as SystemError;
      if (error?.code === 'ENOENT' && !throwIfNoEntry) return;
      throw error?.syscall ? Object.assign(error, { filename: error.path }) : error;
    }
    this.#setReferenced(persistent);
    const describe = (): [string, string] => ['file watcher', `of ${pathText(path)}`];
    this.#handle = { resourceType: 'FSEventWrap', owner: this, hasRef: () => this.#referenced, describe };
    handleOpened(this.#handle);
    if (signal === undefined) return;
    const close = (): void => this.close();
    if (signal.aborted) nextTick(close);
    signal.addEventListener('abort', close);
    this.#forgetSignal = () => signal.removeEventListener('abort', close);
  }

  #setReferenced(wanted: boolean): this {
    this.#source?.setReferenced(wanted);
    this.#referenced = wanted;
    return this;
  }

  close(): void {
    if (this.#source === undefined) return;
    this.#source.close();
    this.#source = undefined;
    this.#forgetSignal?.();
    handleClosed(this.#handle);
    nextTick(() => this.emit('close'));
  }

  ref(): this {
    return this.#setReferenced(true);
  }

  unref(): this {
    return this.#setReferenced(false);
  }
}

export function watch(path: unknown, options: unknown, listener: unknown): FSWatcher {
  const watcher = new FSWatcher(toPath(path, 'filename'), toOptions(options));
  const onChange = typeof options === 'function' ? options : listener;
  if (onChange) watcher.on('change', onChange as () => void);
  return watcher;
}
