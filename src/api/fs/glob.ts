// fs.glob. All the patterns walk the tree together, so a directory is listed once, and only if a wildcard needs it.
import { invalidArgType } from '../../engine/errors.ts';
import { validateBoolean, validateObject, validateString, validateStringArray } from '../../engine/validate.ts';
import { type GlobSegment, globstar, matchesName, matchesParsedGlob, parseGlob } from '../path/glob_pattern.ts';
import { basename, dirname, join, resolve } from '../path/posix.ts';
import { asString, type Options, pathText, toPath } from './arguments.ts';
import { constants } from './constants.ts';
import { Depth, toDirents } from './directories.ts';
import { Dirent } from './dirent.ts';
import { call, type Job, promiseOf, type Steps, sequence, step } from './job.ts';
import { type AnyStats, lstat, stat } from './stats.ts';
import { readdir } from './tree_binding.js';

/** What is left of a pattern. */
interface Cursor {
  readonly id: number;
  readonly segment: GlobSegment;
  readonly rest: Cursor | undefined;
}

type Entry = Dirent<string>;
type Match = string | Entry;

/** Whatever cannot be read matches nothing. */
function* unlessFailed<T>(job: Job<T>): Steps<T | undefined> {
  try {
    return yield* step(job);
  } catch {
    return undefined;
  }
}

function typeOf(stats: AnyStats): number {
  const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK } = constants;
  const inDirentOrder = [S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK];
  return inDirentOrder.indexOf(Number(stats.mode) & S_IFMT) + 1;
}

function childPath(directory: string, name: string): string {
  if (directory === '.') return name;
  return directory === '/' ? `/${name}` : `${directory}/${name}`;
}

class Walk {
  readonly #root: string;
  readonly #withFileTypes: boolean;
  readonly #followSymlinks: boolean;
  readonly #exclude: ((given: Match) => unknown) | undefined;
  readonly #excludedGlobs: GlobSegment[][] = [];
  readonly #waiting: [path: string, cursors: Cursor[]][] = [];
  readonly #visited = new Set<string>();
  readonly #reported = new Set<string>();
  found: Match[] = [];

  constructor(pattern: unknown, given: unknown = {}) {
    validateObject(given, 'options');
    const { cwd, exclude, withFileTypes } = given as Options;
    const followSymlinks = (given as Options).followSymlinks ?? false;
    validateBoolean(followSymlinks, 'options.followSymlinks');
    this.#root = pathText(toPath(cwd ?? '.', 'options.cwd'));
    this.#withFileTypes = Boolean(withFileTypes);
    this.#followSymlinks = followSymlinks;
    if (Array.isArray(exclude)) {
      validateStringArray(exclude, 'options.exclude');
      this.#excludedGlobs = exclude.flatMap((one) => parseGlob(one.replace(/^(\.\/)+/, '')));
    } else if (typeof exclude === 'function') {
      this.#exclude = exclude as (given: Match) => unknown;
    } else if (exclude !== undefined && exclude !== null) {
      throw invalidArgType('options.exclude', ['string[]', 'function'], exclude);
    }
    if (Array.isArray(pattern)) validateStringArray(pattern, 'patterns');
    else validateString(pattern, 'patterns');
    this.#begin([pattern as string | string[]].flat().filter(Boolean).flatMap(parseGlob));
  }

  #begin(globs: GlobSegment[][]): void {
    const absolute: Cursor[] = [];
    const relative: Cursor[] = [];
    let id = 0;
    for (const segments of globs) {
      const first = segments.reduceRight<Cursor | undefined>(
        (rest, segment) => ({ id: id++, segment, rest }),
        undefined,
      );
      if (first) (first.segment === '' ? absolute : relative).push(first);
    }
    this.#waiting.push(['/', absolute], ['.', relative]);
  }

  get done(): boolean {
    return this.#waiting.length === 0;
  }

  #onDisk(path: string): string {
    return path.startsWith('/') ? path : join(this.#root, path);
  }

  *#lookUp(path: string): Steps<Entry | undefined> {
    const full = this.#onDisk(path);
    const stats = yield* unlessFailed(lstat(full, { throwIfNoEntry: false }));
    return stats && new Dirent(basename(full), typeOf(stats), dirname(full));
  }

  #isExcluded(path: string, entry: Entry): boolean {
    if (this.#exclude) return Boolean(this.#exclude(this.#withFileTypes ? entry : path));
    const globs = this.#excludedGlobs;
    if (globs.length === 0) return false;
    const ending = entry.isDirectory() ? '/' : '';
    return matchesParsedGlob(path + ending, globs) || matchesParsedGlob(resolve(this.#root, path) + ending, globs);
  }

  #report(path: string, entry: Entry): void {
    if (this.#reported.has(path)) return;
    this.#reported.add(path);
    this.found.push(this.#withFileTypes ? entry : path);
  }

  /** Takes every step that needs no name. Gives the cursors that remain, and whether the directory itself matches. */
  #settle(path: string, cursors: Cursor[]): [remaining: Cursor[], matches: boolean] {
    const remaining: Cursor[] = [];
    let matches = false;
    for (const cursor of cursors) {
      const key = `${cursor.id} ${path}`;
      if (this.#visited.has(key)) continue;
      this.#visited.add(key);
      const { segment, rest } = cursor;
      if (segment === '..') {
        this.#waiting.push([join(path, '..'), [rest ?? { id: -1, segment: '.', rest }]]);
        continue;
      }
      if (segment !== '' && segment !== '.') remaining.push(cursor);
      if (segment !== '' && segment !== '.' && segment !== globstar) continue;
      if (rest) cursors.push(rest);
      else matches = true;
    }
    return [remaining, matches];
  }

  *#entriesFor(path: string, cursors: Cursor[]): Steps<Entry[]> {
    if (cursors.some(({ segment }) => typeof segment !== 'string')) {
      const directory = this.#onDisk(path);
      const listing = yield* unlessFailed(call(readdir, directory, Depth.one, asString));
      return listing ? (toDirents(listing, directory, 'utf8') as Entry[]) : [];
    }
    const entries: Entry[] = [];
    for (const name of new Set(cursors.map(({ segment }) => segment as string))) {
      const entry = yield* this.#lookUp(childPath(path, name));
      if (entry) entries.push(entry);
    }
    return entries;
  }

  /** Whether a wildcard may go through this link: it must lead to a directory that the walk is not already in. */
  *#mayFollow(path: string): Steps<boolean> {
    const target = yield* unlessFailed(stat(this.#onDisk(path)));
    if (!target?.isDirectory()) return false;
    for (let above = path; above !== dirname(above); ) {
      above = dirname(above);
      const stats = yield* unlessFailed(stat(this.#onDisk(above)));
      if (stats?.ino === target.ino && stats.dev === target.dev) return false;
    }
    return true;
  }

  /** Follows the cursors past one entry. Only a literal name leads through a link, unless `isOpen`. */
  #advance(directory: string, entry: Entry, cursors: Cursor[], isOpen: boolean): [string, Cursor[]] | undefined {
    const { name } = entry;
    const inside: Cursor[] = [];
    let matches = false;
    let spanned = false;
    for (const cursor of cursors) {
      const { segment, rest } = cursor;
      if (!matchesName(segment, name)) continue;
      const next = segment === globstar ? cursor : rest;
      spanned ||= segment === globstar;
      matches ||= rest === undefined;
      if (next && (isOpen || (typeof segment === 'string' && entry.isSymbolicLink()))) inside.push(next);
    }
    if (!matches && inside.length === 0) return undefined;
    const path = childPath(directory, name);
    // As in Node, a function also sees the bare name of what '**' spans.
    if (spanned && !this.#withFileTypes && path !== name && this.#exclude?.(name)) return undefined;
    if (this.#isExcluded(path, entry)) return undefined;
    if (matches) this.#report(path, entry);
    return inside.length > 0 ? [path, inside] : undefined;
  }

  *visitNext(): Steps<void> {
    const [path, given] = this.#waiting.pop() as [string, Cursor[]];
    const [cursors, matches] = this.#settle(path, given);
    if (matches && !this.#reported.has(path)) {
      const entry = yield* this.#lookUp(path);
      if (entry) this.#report(path, entry);
    }
    const below: [string, Cursor[]][] = [];
    for (const entry of yield* this.#entriesFor(path, cursors)) {
      let isOpen = entry.isDirectory();
      if (this.#followSymlinks && entry.isSymbolicLink()) isOpen = yield* this.#mayFollow(childPath(path, entry.name));
      const next = this.#advance(path, entry, cursors, isOpen);
      if (next) below.push(next);
    }
    for (const next of below.reverse()) this.#waiting.push(next);
  }

  *visitAll(): Steps<Match[]> {
    while (!this.done) yield* this.visitNext();
    return this.found;
  }
}

export function glob(pattern: unknown, options: unknown): Job<Match[]> {
  return sequence(new Walk(pattern, options).visitAll());
}

export async function* globIterator(pattern: unknown, options: unknown): AsyncGenerator<Match> {
  const walk = new Walk(pattern, options);
  while (!walk.done) {
    await promiseOf(sequence(walk.visitNext()));
    for (const match of walk.found.splice(0)) yield match;
  }
}
