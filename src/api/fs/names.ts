// Making, removing and resolving the names of files.

import type { Blocking } from '../../engine/blocking.ts';
import { validateOneOf } from '../../engine/validate.ts';
import { warnOnce } from '../../engine/warnings.ts';
import { isURL } from '../url/is_url.ts';
import {
  absolutePath,
  formFor,
  type Name,
  type Path,
  pathText,
  toModeBits,
  toName,
  toOptions,
  toPath,
} from './arguments.ts';
import { call, type Job, map } from './job.ts';
import * as native from './tree_binding.js';

export function rename(oldPath: unknown, newPath: unknown): Job<void> {
  return call(native.rename, toPath(oldPath, 'oldPath'), toPath(newPath, 'newPath'));
}

export function unlink(path: unknown): Job<void> {
  return call(native.unlink, toPath(path));
}

export function link(existingPath: unknown, newPath: unknown): Job<void> {
  return call(native.link, toPath(existingPath, 'existingPath'), toPath(newPath, 'newPath'));
}

/** The type matters only on Windows. */
export function symlink(target: unknown, path: unknown, type?: unknown): Job<void> {
  validateOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
  return call(native.symlink, toPath(target, 'target'), toPath(path));
}

export function copyFile(src: unknown, dest: unknown, mode?: unknown): Job<void> {
  return call(native.copyFile, toPath(src, 'src'), toPath(dest, 'dest'), toModeBits(mode));
}

function givingName(operation: Blocking<[Path, number], native.Names>, path: Path, options: unknown): Job<Name> {
  const { encoding } = toOptions(options);
  return map(call(operation, path, formFor(encoding)), (raw) => toName(raw, encoding));
}

export function readlink(path: unknown, options?: unknown): Job<Name> {
  return givingName(native.readlink, toPath(path), options);
}

/** Unlike realpath(3), it resolves '..' as text first, and makes a string of any value. */
export function realpath(path: unknown, options?: unknown): Job<Name> {
  const given = path instanceof Uint8Array || isURL(path) ? path : `${path}`;
  return givingName(native.walkRealpath, absolutePath(toPath(given)), options);
}

export function nativeRealpath(path: unknown, options?: unknown): Job<Name> {
  return givingName(native.realpath, toPath(path), options);
}

function toPrefix(value: unknown): Path {
  const prefix = toPath(value, 'prefix');
  if (pathText(prefix).endsWith('X')) {
    const message = 'mkdtemp() and mkstemp() templates ending with X are not portable.';
    warnOnce(`${message} For details see: https://nodejs.org/api/fs.html`, 'Warning');
  }
  return prefix;
}

export function mkdtemp(prefix: unknown, options?: unknown): Job<Name> {
  return givingName(native.mkdtemp, toPrefix(prefix), options);
}

export function mkstemp(prefix: unknown, options?: unknown): Job<{ path: Name; fd: number }> {
  const { encoding } = toOptions(options);
  const job = call(native.mkstemp, toPrefix(prefix), formFor(encoding));
  return map(job, ([raw, fd]) => ({ path: toName(raw, encoding), fd }));
}
