// Permissions, owners and times.
import { parseFileMode, validateInteger } from '../../engine/validate.ts';
import { warnDeprecated } from '../../engine/warnings.ts';
import { follow, noFollow, type Path, toDescriptor, toModeBits, toPath, toUnixTimestamp } from './arguments.ts';
import { access as checkAccess } from './file_binding.js';
import { call, type Job, settled } from './job.ts';
import * as native from './tree_binding.js';

export function access(path: unknown, mode?: unknown): Job<void> {
  return call(checkAccess, toPath(path), toModeBits(mode));
}

/** Never fails: a bad argument names no file. */
export function exists(path: unknown): Job<boolean> {
  try {
    return call(native.exists, toPath(path));
  } catch (error) {
    const absent = settled(false);
    if ((error as { code?: string }).code !== 'ERR_INVALID_ARG_TYPE') return absent;
    const sync = (): boolean => {
      warnDeprecated('DEP0187', 'Passing invalid argument types to fs.existsSync is deprecated');
      return false;
    };
    return { ...absent, sync };
  }
}

export function chmod(path: unknown, mode: unknown): Job<void> {
  return call(native.chmod, toPath(path), parseFileMode(mode, 'mode'));
}

export function fchmod(fd: unknown, mode: unknown): Job<void> {
  return call(native.chmod, toDescriptor(fd), parseFileMode(mode, 'mode'));
}

function changeOwner(file: Path | number, uid: unknown, gid: unknown, links: number): Job<void> {
  validateInteger(uid, 'uid', -1, 2 ** 32 - 1);
  validateInteger(gid, 'gid', -1, 2 ** 32 - 1);
  return call(native.chown, file, uid, gid, links);
}

export function chown(path: unknown, uid: unknown, gid: unknown): Job<void> {
  return changeOwner(toPath(path), uid, gid, follow);
}

export function lchown(path: unknown, uid: unknown, gid: unknown): Job<void> {
  return changeOwner(toPath(path), uid, gid, noFollow);
}

export function fchown(fd: unknown, uid: unknown, gid: unknown): Job<void> {
  return changeOwner(toDescriptor(fd), uid, gid, follow);
}

export function utimes(path: unknown, atime: unknown, mtime: unknown): Job<void> {
  return call(native.utimes, toPath(path), toUnixTimestamp(atime), toUnixTimestamp(mtime), follow);
}

export function lutimes(path: unknown, atime: unknown, mtime: unknown): Job<void> {
  return call(native.utimes, toPath(path), toUnixTimestamp(atime), toUnixTimestamp(mtime), noFollow);
}

export function futimes(fd: unknown, atime: unknown, mtime: unknown): Job<void> {
  return call(
    native.utimes,
    toDescriptor(fd),
    toUnixTimestamp(atime, 'atime'),
    toUnixTimestamp(mtime, 'mtime'),
    follow,
  );
}
