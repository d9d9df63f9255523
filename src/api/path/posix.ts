// POSIX paths. Most paths are normal already, so one search finds that out before anything is rebuilt.
import { lazy } from '../../engine/lazy.ts';
import { validateString } from '../../engine/validate.ts';
import { process } from '../process/process.ts';
import {
  extensionOf,
  foldNames,
  formatPath,
  lastName,
  nameEnd,
  nameStart,
  type ParsedPath,
  splitPath,
  validateBasenameArguments,
  withoutSuffix,
} from './segments.ts';

const globs = lazy(() => import('./glob_pattern.ts'));

const slash = 47;
const dot = 46;

/** Whether no name is empty, '.' or '..'. A loop, as a RegExp would overwrite the program's RegExp.$1. */
function isNormal(path: string): boolean {
  const { length } = path;
  for (let start = path.charCodeAt(0) === slash ? 1 : 0; start < length; ) {
    let end = path.indexOf('/', start);
    if (end < 0) end = length;
    if (end === start) return false;
    if (end - start <= 2 && path.charCodeAt(start) === dot && path.charCodeAt(end - 1) === dot) return false;
    start = end + 1;
  }
  return true;
}

export function resolve(...paths: string[]): string {
  let path = '';
  let rooted = false;
  for (let i = paths.length - 1; i >= 0 && !rooted; i--) {
    const part = paths[i];
    if (typeof part !== 'string') validateString(part, `paths[${i}]`);
    if (part === '') continue;
    path = path === '' ? part : `${part}/${path}`;
    rooted = part.charCodeAt(0) === slash;
  }
  if (!rooted) {
    path = path === '' ? process.cwd() : `${process.cwd()}/${path}`;
    // A program may have replaced process.cwd.
    if (path[0] !== '/') return foldNames(path, '/', false) || '.';
  }
  return isNormal(path) && path.charCodeAt(path.length - 1) !== slash ? path : `/${foldNames(path, '/', true)}`;
}

export function normalize(path: string): string {
  validateString(path, 'path');
  if (path === '') return '.';
  if (isNormal(path)) return path;
  const rooted = path.charCodeAt(0) === slash;
  const names = foldNames(path, '/', rooted);
  const tail = path.charCodeAt(path.length - 1) === slash ? '/' : '';
  if (names === '') return rooted ? '/' : `.${tail}`;
  return rooted ? `/${names}${tail}` : names + tail;
}

export function isAbsolute(path: string): boolean {
  validateString(path, 'path');
  return path.length > 0 && path.charCodeAt(0) === slash;
}

export function join(...paths: string[]): string {
  let path = '';
  for (let i = 0; i < paths.length; i++) {
    const part = paths[i];
    validateString(part, 'path');
    if (part !== '') path = path === '' ? part : `${path}/${part}`;
  }
  return normalize(path);
}

export function relative(from: string, to: string): string {
  validateString(from, 'from');
  validateString(to, 'to');
  if (from === to) return '';
  const source = asDirectory(resolve(from));
  const target = asDirectory(resolve(to));
  let shared = 0;
  const limit = Math.min(source.length, target.length);
  for (let i = 0; i < limit && source.charCodeAt(i) === target.charCodeAt(i); i++) {
    if (source.charCodeAt(i) === slash) shared = i + 1;
  }
  let climb = '';
  for (let i = shared; i < source.length; i++) {
    if (source.charCodeAt(i) === slash) climb += '../';
  }
  return shared === target.length ? climb.slice(0, -1) : climb + target.slice(shared, -1);
}

function asDirectory(resolved: string): string {
  return resolved === '/' ? resolved : `${resolved}/`;
}

export function toNamespacedPath(path: string): string {
  return path;
}

export function dirname(path: string): string {
  const rootLength = isAbsolute(path) ? 1 : 0;
  const start = nameStart(path, rootLength, nameEnd(path, rootLength));
  if (start === rootLength) return rootLength === 1 ? '/' : '.';
  // POSIX lets exactly two leading slashes mean something of their own.
  return rootLength === 1 && start === 2 ? '//' : path.slice(0, start - 1);
}

export function basename(path: string, suffix?: string): string {
  validateBasenameArguments(path, suffix);
  return withoutSuffix(path, lastName(path, 0), suffix);
}

export function extname(path: string): string {
  validateString(path, 'path');
  return extensionOf(lastName(path, 0));
}

export function format(pathObject: Partial<ParsedPath>): string {
  return formatPath(pathObject, '/');
}

export function parse(path: string): ParsedPath {
  return splitPath(path, path, isAbsolute(path) ? 1 : 0);
}

export function matchesGlob(path: string, pattern: string): boolean {
  validateString(path, 'path');
  validateString(pattern, 'pattern');
  return globs().matchesGlob(path, pattern);
}

export const sep = '/';
export const delimiter = ':';
