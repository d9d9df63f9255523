// What POSIX and Windows paths share: once the root is known, both are names between separators.
import { validateObject, validateString } from '../../engine/validate.ts';

export interface ParsedPath {
  root: string;
  dir: string;
  base: string;
  ext: string;
  name: string;
}

const dot = 46;

/** Drops empty names and '.', and folds '..'. The result has no separator at either end. */
export function foldNames(path: string, separator: string, rooted: boolean): string {
  // The start and end of each name that is kept.
  const bounds: number[] = [];
  let count = 0;
  let parents = '';
  for (let start = 0, end = 0; start < path.length; start = end + 1) {
    end = path.indexOf(separator, start);
    if (end < 0) end = path.length;
    const length = end - start;
    if (length > 2 || (length > 0 && (path.charCodeAt(start) !== dot || path.charCodeAt(end - 1) !== dot))) {
      bounds[count++] = start;
      bounds[count++] = end;
    } else if (length === 2 && count > 0) {
      count -= 2;
    } else if (length === 2 && !rooted) {
      parents += parents === '' ? '..' : `${separator}..`;
    }
  }
  // Names that are still neighbours are copied as one slice.
  let folded = parents;
  for (let i = 0; i < count; i += 2) {
    const start = bounds[i];
    while (i + 2 < count && bounds[i + 2] === (bounds[i + 1] as number) + 1) i += 2;
    const run = path.slice(start, bounds[i + 1]);
    folded = folded === '' ? run : folded + separator + run;
  }
  return folded;
}

/** The index after the last name. Neither this nor nameStart looks before `floor`. */
export function nameEnd(path: string, floor: number): number {
  let end = path.length;
  while (end > floor && path.charCodeAt(end - 1) === 47) end--;
  return end;
}

export function nameStart(path: string, floor: number, end: number): number {
  let start = end;
  while (start > floor && path.charCodeAt(start - 1) !== 47) start--;
  return start;
}

export function extensionOf(base: string): string {
  let at = base.length - 1;
  while (at > 0 && base.charCodeAt(at) !== dot) at--;
  return at <= 0 || base === '..' ? '' : base.slice(at);
}

export function lastName(path: string, floor: number): string {
  const end = nameEnd(path, floor);
  return path.slice(nameStart(path, floor, end), end);
}

export function validateBasenameArguments(path: unknown, suffix: unknown): void {
  if (suffix !== undefined) validateString(suffix, 'suffix');
  validateString(path, 'path');
}

/** A name that is all suffix stays, unless it is the whole path. */
export function withoutSuffix(path: string, base: string, suffix: string | undefined): string {
  if (!suffix) return base;
  if (suffix === path) return '';
  return base.length > suffix.length && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
}

/** `slashed` is `path` with every separator as '/'. */
export function splitPath(path: string, slashed: string, rootLength: number): ParsedPath {
  const end = nameEnd(slashed, rootLength);
  const start = nameStart(slashed, rootLength, end);
  const base = path.slice(start, end);
  const ext = extensionOf(base);
  const root = path.slice(0, rootLength);
  const dir = start > rootLength ? path.slice(0, start - 1) : root;
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

export function formatPath(parts: Partial<ParsedPath>, separator: string): string {
  validateObject(parts, 'pathObject');
  const { root, ext } = parts;
  const dir = parts.dir || root;
  const base = parts.base || `${parts.name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
  if (!dir) return base;
  return dir === root ? `${dir}${base}` : `${dir}${separator}${base}`;
}
