// node:fs/promises: the promise form of each plan (see job.ts).
import { methodNotImplemented } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { type Name, toPath } from './arguments.ts';
import * as attributes from './attributes.ts';
import { constants } from './constants.ts';
import * as descriptors from './descriptors.ts';
import * as directories from './directories.ts';
import type { FileHandle } from './file_handle.ts';
import { type Job, map, promiseForm, promiseOf } from './job.ts';
import * as names from './names.ts';
import * as stats from './stats.ts';
import * as wholeFile from './whole_file.ts';
import { writeAnything } from './write_iterable.ts';

const copying = lazy(() => import('./copy.ts'));
const dir = lazy(() => import('./dir.ts'));
const globbing = lazy(() => import('./glob.ts'));
const handles = lazy(() => import('./file_handle.ts'));
const watching = lazy(() => import('./watch_iterator.ts'));

function open(path: unknown, flags?: unknown, mode?: unknown): Job<FileHandle> {
  return map(descriptors.openOwned(path, flags, mode), (fd) => new (handles().FileHandle)(fd));
}

function mkstemp(prefix: unknown, options?: unknown): Job<{ path: Name; handle: FileHandle }> {
  return map(names.mkstemp(prefix, options), ({ path, fd }) => ({ path, handle: new (handles().FileHandle)(fd) }));
}

function mkdtempDisposable(prefix: unknown, options?: unknown): Job<{ path: Name } & AsyncDisposable> {
  return map(directories.disposableDirectory(prefix, options), ([path, removal]) => {
    const remove = (): Promise<void> => promiseOf(removal);
    return { path, remove, [Symbol.asyncDispose]: remove };
  });
}

/** Here a file is a path or a FileHandle, never a number. */
function onFile<T>(file: unknown, syscall: string, plan: (file: unknown) => Job<T>): Job<T> {
  if (typeof file === 'object' && handles().isFileHandle(file)) return handles().usingHandle(file, syscall, plan);
  return plan(toPath(file));
}

function readFile(path: unknown, options?: unknown): Job<unknown> {
  if (typeof path === 'string') return wholeFile.readFile(path, options);
  return onFile(path, 'read', (file) => wholeFile.readFile(file, options));
}

function writeFile(path: unknown, data: unknown, options?: unknown): Job<void> {
  return onFile(path, 'write', (file) => writeAnything(file, data, options, 'w'));
}

function appendFile(path: unknown, data: unknown, options?: unknown): Job<void> {
  return onFile(path, 'write', (file) => writeAnything(file, data, options, 'a'));
}

export default {
  access: promiseForm('access', attributes.access),
  copyFile: promiseForm('copyFile', names.copyFile),
  cp: promiseForm('cp', (src: unknown, dest: unknown, options?: unknown) => copying().cp(src, dest, options)),
  glob: (pattern: unknown, options?: unknown) => globbing().globIterator(pattern, options),
  open: promiseForm('open', open),
  opendir: promiseForm('opendir', (path: unknown, options?: unknown) => dir().opendir(path, options)),
  rename: promiseForm('rename', names.rename),
  truncate: promiseForm('truncate', descriptors.truncate),
  rm: promiseForm('rm', directories.rm),
  rmdir: promiseForm('rmdir', directories.rmdir),
  mkdir: promiseForm('mkdir', directories.mkdir),
  readdir: promiseForm('readdir', directories.readdir),
  readlink: promiseForm('readlink', names.readlink),
  symlink: promiseForm('symlink', names.symlink),
  lstat: promiseForm('lstat', stats.lstat),
  stat: promiseForm('stat', stats.stat),
  statfs: promiseForm('statfs', stats.statfs),
  link: promiseForm('link', names.link),
  unlink: promiseForm('unlink', names.unlink),
  chmod: promiseForm('chmod', attributes.chmod),
  lchmod: (_path: unknown, _mode: unknown) => Promise.reject(methodNotImplemented('lchmod()')), // macOS only
  lchown: promiseForm('lchown', attributes.lchown),
  chown: promiseForm('chown', attributes.chown),
  utimes: promiseForm('utimes', attributes.utimes),
  lutimes: promiseForm('lutimes', attributes.lutimes),
  realpath: promiseForm('realpath', names.nativeRealpath),
  mkdtemp: promiseForm('mkdtemp', names.mkdtemp),
  mkdtempDisposable: promiseForm('mkdtempDisposable', mkdtempDisposable),
  mkstemp: promiseForm('mkstemp', mkstemp),
  writeFile: promiseForm('writeFile', writeFile),
  appendFile: promiseForm('appendFile', appendFile),
  readFile: promiseForm('readFile', readFile),
  watch: (path: unknown, options?: unknown) => watching().watchEvents(path, options),
  constants,
};
