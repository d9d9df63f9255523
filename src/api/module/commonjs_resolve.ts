// From a require() argument to a file name, in the steps that packages patch. The searching itself is done in C++.
import { invalidArgValue } from '../../engine/errors.ts';
import { hasFlag } from '../../engine/options.ts';
import { validateString } from '../../engine/validate.ts';
import { dirname, resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { builtinsFor, isBuiltin } from './builtin_modules.ts';
import { workingDirectory } from './locations.ts';
import { Module, type Parent, type ResolveOptions, requireStackOf } from './module.ts';
import { findRequired, findRequiredInScope } from './module_resolver_binding.js';
import { emitResolverWarnings } from './resolver_warnings.ts';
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
  const directory = resolve(from);
  const paths: string[] = [];
  for (let end = directory.length; end > 1; end = directory.lastIndexOf('/', end - 1)) {
    if (!directory.endsWith('/node_modules', end)) paths.push(`${directory.slice(0, end)}/node_modules`);
  }
  paths.push('/node_modules');
  return paths;
}

export function resolveLookupPaths(request: string, parent: Parent): string[] | null {
  if (isBuiltin(request)) return null;
  if (isRelative(request)) return [parent?.id && parent.filename ? dirname(parent.filename) : '.'];
  const paths = parent?.paths?.length ? parent.paths.concat(globalPaths) : globalPaths.slice();
  return paths.length > 0 ? paths : null;
}

function joinConditions(conditions: Iterable<string> | undefined): string {
  return conditions === undefined ? settings().requireConditions : [...conditions].join('\0');
}

function absolute(path: string): string {
  return path[0] === '/' ? path : workingDirectory() + path;
}

export function findPath(
  request: string,
  paths: string[] | null,
  isMain?: boolean,
  conditions: Iterable<string> | undefined = undefined,
): string | false {
  const directories = request[0] === '/' ? '' : paths?.length ? paths.map(absolute).join('\0') : undefined;
  if (directories === undefined) return false;
  const key = `${request}\0${directories}`;
  const known = conditions === undefined ? Module._pathCache[key] : undefined;
  if (known) return known;

  const preserve = isMain ? settings().preserveSymlinksMain : settings().preserveSymlinks;
  const extensions = Object.keys(Module._extensions).join('\0');
  try {
    const found = findRequired(request, directories, extensions, joinConditions(conditions), preserve);
    if (found !== undefined && conditions === undefined) Module._pathCache[key] = found;
    return found ?? false;
  } catch (error) {
    const failure = error as { code?: string; message: string; requestPath?: string };
    if (failure.code === 'MODULE_NOT_FOUND' && failure.message.endsWith('"main" entry')) failure.requestPath = request;
    throw error;
  } finally {
    emitResolverWarnings();
  }
}

function searchPaths(request: string, parent: Parent, given: unknown): string[] | null {
  if (given === undefined) return Module._resolveLookupPaths(request, parent);
  if (!Array.isArray(given)) throw invalidArgValue('options.paths', given);
  for (const [i, path] of given.entries()) validateString(path, `paths[${i}]`);
  if (isRelative(request)) return given;
  const lookIn = (path: string) => Module._resolveLookupPaths(request, { paths: Module._nodeModulePaths(path) }) ?? [];
  return [...new Set(given.flatMap(lookIn))];
}

/** "#name", or the name of the package that the parent is in. */
function findInScope(request: string, parent: Parent, conditions: Iterable<string> | undefined): string | undefined {
  const isRootless = parent?.id === '<repl>' || parent?.id === 'internal/preload';
  const from = parent?.filename || (isRootless ? workingDirectory() : undefined);
  if (from === undefined || request[0] === '/' || isRelative(request)) return undefined;
  const { preserveSymlinks } = settings();
  const found = findRequiredInScope(
    request,
    absolute(from),
    joinConditions(conditions),
    preserveSymlinks,
    builtinsFor(request),
  );
  if (found !== undefined) emitResolverWarnings();
  return found;
}

export function resolveFilename(request: string, parent: Parent, isMain?: boolean, options?: ResolveOptions): string {
  if (isBuiltin(request)) return request;
  const paths = searchPaths(request, parent, options?.paths);
  const conditions = options?.conditions;
  const found = findInScope(request, parent, conditions) ?? Module._findPath(request, paths, isMain, conditions);
  if (found) return found;

  const requireStack = requireStackOf(parent);
  const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  throw Object.assign(new Error(`Cannot find module '${request}'${trail}`), { code: 'MODULE_NOT_FOUND', requireStack });
}
