// Undocumented members of `process` that packages still call.
import { loadBuiltin } from '../../engine/builtins.ts';
import { drain } from '../../engine/door.ts';
import { errorName, systemErrors } from '../../engine/engine_binding.js';
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { hasFlag } from '../../engine/options.ts';
import { warnDeprecated } from '../../engine/warnings.ts';
import { builtinModules } from '../module/builtin_modules.ts';
import { process } from './process_object.ts';
import { writeRawStderr } from './raw_stderr.ts';

const formatting = lazy(() => import('../util/format.ts'));

const terminals = lazy(() => import('../tty/terminal_handle.ts'));
const syncSpawns = lazy(() => import('../child_process/sync.ts'));

const builtin = (name: string) => loadBuiltin(name) as Record<string, unknown>;

/** The bindings that hold only what the public modules also offer. */
const bindings: Record<string, () => unknown> = {
  buffer: () => ({ kMaxLength: builtin('buffer').kMaxLength, kStringMaxLength: builtin('buffer').kStringMaxLength }),
  config: () => ({ hasIntl: true, hasOpenSSL: true, hasInspector: false, bits: 64 }),
  constants: () =>
    defineLazy({}, Object.fromEntries(['os', 'fs', 'crypto', 'zlib'].map((id) => [id, () => builtin(id).constants]))),
  // Loaders look here for functions to wrap, and do without. rondo's fs would call none of them.
  fs: () => ({}),
  // Packages read its keys, to learn the builtins' names. The values would be sources.
  natives: () => Object.fromEntries(builtinModules.map((id) => [id.replace('node:', ''), ''])),
  spawn_sync: () => syncSpawns().spawner,
  tty_wrap: () => ({
    isTTY: builtin('tty').isatty,
    TTY: function TTY(fd: number) {
      return new (terminals().TerminalHandle)(fd, 'read');
    },
  }),
  util: () => builtin('util/types'),
  uv: () => ({
    errname: errorName,
    getErrorMap: () => new Map(systemErrors().map(([errno, ...rest]) => [errno, rest])),
    ...Object.fromEntries(systemErrors().map(([errno, name]) => [`UV_${name}`, errno])),
  }),
};

export function binding(name: string): unknown {
  if (hasFlag('--pending-deprecation')) {
    warnDeprecated('DEP0111', 'process.binding() is deprecated. Please use public APIs instead.');
  }
  if (!Object.hasOwn(bindings, name)) throw new Error(`No such module: ${name}`);
  return bindings[name]();
}

export function _rawDebug(...args: unknown[]): void {
  writeRawStderr(`${formatting().format(...args)}\n`);
}

/** For packages that turn the loop by hand. */
export function _tickCallback(): void {
  drain();
}

export function openStdin(): unknown {
  return process.stdin.resume();
}
