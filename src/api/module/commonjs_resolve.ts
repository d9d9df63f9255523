// From a require() argument to a file name, in the steps that packages patch. The searching itself is done in C++.
import { invalidArgValue } from '../../engine/errors.ts';
import { hasFlag } from '../../engine/options.ts';
import { validateString } from '../../engine/validate.ts';
import { dirname, resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { builtinsFor, isBuiltin } from './builtin_modules.ts';
import { workingDirectory } from './locations.ts';
import { hasUsualPaths, Module, type Parent, type ResolveOptions, requireStackOf } from './module.ts';
import { findRequired, nodeModulesPaths } from './module_resolver_binding.js';
import { emitResolverWarnings, FROM_PARENT, PRESERVE_SYMLINKS, WILL_LOAD } from './resolver_calls.ts';
import { settings } from './settings.ts';

let globalPaths: string[] = [];

export function isRelative(request: string): boolean {
  return request[0] === '.' && /^\.\.?(?:\/|$)/.test(request);
}

export function initPaths(): void {
  const { NODE_PATH, HOME } = process.env;
  globalPaths = [];
  if (!hasFlag('--no-global-search-paths')) {
    if (NODE_PATH) globalPaths.push(...NODE_PATH.split(':').filter(Boolean));
    if (HOME) globalPaths.push(resolve(HOME, '.node_modules'), resolve(HOME, '.node_libraries'));
    globalPaths.push(resolve(process.execPath, '../../lib/node'));
  }
  Module.globalPaths = globalPaths.slice();
}

export function nodeModulePaths(from: string): string[] {
  return nodeModulesPaths(typeof from === 'string' && from[0] === '/' ? from : resolve(from));
}

export function resolveLookupPaths(request: string, parent: Parent): string[] | null {
  if (isBuiltin(request)) return null;
  if (isRelative(request)) return [parent?.id && parent.filename ? dirname(parent.filename) : '.'];
  const paths = parent?.paths?.length ? parent.paths.concat(globalPaths) : globalPaths.slice();
  return paths.length > 0 ? paths : null;
}

function absolute(path: string): string {
  return path[0] === '/' ? path : workingDirectory() + path;
}

function joinDirectories(paths: string[] | null | undefined): string {
  let joined = '';
  for (const path of paths ?? []) joined += `${absolute(path)}\0`;
  return joined;
}

let knownExtensions: string[] = [];
let joinedExtensions = '';

function joinExtensions(): string {
  const extensions = Object.keys(Module._extensions);
  if (extensions.length !== knownExtensions.length || extensions.some((name, i) => name !== knownExtensions[i])) {
    knownExtensions = extensions;
    joinedExtensions = extensions.join('\0');
  }
  return joinedExtensions;
}

function search(request: string, from: string, directories: string, flags: number, conditions?: Iterable<string>) {
  const joined = conditions === undefined ? settings().requireConditions : [...conditions].join('\0');
  try {
    return findRequired(request, from, directories, joinExtensions(), joined, flags, builtinsFor(request));
  } catch (error) {
    const failure = error as { code?: string; message: string; requestPath?: string };
    if (failure.code === 'MODULE_NOT_FOUND' && failure.message.endsWith('"main" entry')) failure.requestPath = request;
    throw error;
  } finally {
    emitResolverWarnings();
  }
}

function symlinkFlag(isMain: boolean | undefined): number {
  return (isMain ? settings().preserveSymlinksMain : settings().preserveSymlinks) ? PRESERVE_SYMLINKS : 0;
}

export function findPath(
  request: string,
  paths: string[] | null,
  isMain?: boolean,
  conditions: Iterable<string> | undefined = undefined,
): string | false {
  const directories = request[0] === '/' ? '' : joinDirectories(paths);
  const key = `${request}\0${directories}`;
  const known = conditions === undefined ? Module._pathCache[key] : undefined;
  if (known) return known;
  const found = search(request, '', directories, symlinkFlag(isMain), conditions)?.[0];
  if (found !== undefined && conditions === undefined) Module._pathCache[key] = found;
  return found ?? false;
}

function searchPaths(request: string, parent: Parent, given: unknown): string[] | null {
  if (given === undefined) return Module._resolveLookupPaths(request, parent);
  if (!Array.isArray(given)) throw invalidArgValue('options.paths', given);
  for (const [i, path] of given.entries()) validateString(path, `paths[${i}]`);
  if (isRelative(request)) return given;
  const lookIn = (path: string) => Module._resolveLookupPaths(request, { paths: Module._nodeModulePaths(path) }) ?? [];
  return [...new Set(given.flatMap(lookIn))];
}

/** Where "#name" and a package's own name are looked up from, or '' if the request can be neither. */
function scopeFor(request: string, parent: Parent): string {
  if (request[0] === '/' || isRelative(request)) return '';
  if (parent?.filename) return absolute(parent.filename);
  return parent?.id === '<repl>' || parent?.id === 'internal/preload' ? workingDirectory() : '';
}

/** All the steps in one call, which may bring the source too. Undefined if a step or `paths` was patched, or if only the global folders are left to try. */
export function resolveInOneStep(request: string, parent: Parent): ReturnType<typeof findRequired> {
  const isPristine =
    Module._resolveFilename === resolveFilename &&
    Module._resolveLookupPaths === resolveLookupPaths &&
    Module._findPath === findPath;
  const from = parent?.filename;
  if (!isPristine || !from || !hasUsualPaths(parent) || isBuiltin(request)) return undefined;
  return search(request, from, '', symlinkFlag(false) | WILL_LOAD | FROM_PARENT);
}

export function resolveFilename(request: string, parent: Parent, isMain?: boolean, options?: ResolveOptions): string {
  if (isBuiltin(request)) return request;
  const paths = searchPaths(request, parent, options?.paths);
  const conditions = options?.conditions;
  const scope = scopeFor(request, parent);
  const inScope = scope === '' ? undefined : search(request, scope, '', symlinkFlag(false), conditions)?.[0];
  const found = inScope ?? Module._findPath(request, paths, isMain, conditions);
  if (found) return found;

  const requireStack = requireStackOf(parent);
  const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  throw Object.assign(new Error(`Cannot find module '${request}'${trail}`), { code: 'MODULE_NOT_FOUND', requireStack });
}
