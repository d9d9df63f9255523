// module.registerHooks: chains of resolve and load hooks, newest first, that end in a loader's default step.

import { codedError, describeType, invalidArgValue } from '../../engine/errors.ts';
import { validateFunction } from '../../engine/validate.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import { isBuiltinUrl } from './builtin_modules.ts';
import type { Source } from './esm_source.ts';
import { interceptors } from './interceptors.ts';
import type { ImportAttributes } from './module_compiler_binding.js';

export interface ResolveContext {
  parentURL: string | undefined;
  importAttributes: ImportAttributes | undefined;
  conditions: string[];
}

export interface Resolved {
  url: string;
  format?: string | null;
  importAttributes?: ImportAttributes;
}

export interface LoadContext {
  format: string | null | undefined;
  importAttributes: ImportAttributes | undefined;
  conditions: string[];
}

export interface LoadResult {
  format?: string | null;
  source?: Source | null;
  responseURL?: string;
}

type Step<Context, Result> = (subject: string, context: Context) => Result;
type Next<Context, Result> = (subject: string, context?: Partial<Context>) => Result;
type Hook<Context, Result> = (subject: string, context: Context, next: Next<Context, Result>) => Result;

let registered: readonly ModuleHooks[] = [];

function setRegistered(hooks: readonly ModuleHooks[]): void {
  registered = hooks;
  interceptors.hasHooks = hooks.length > 0 || interceptors.thread !== undefined;
}

export function hasSynchronousHooks(): boolean {
  return registered.length > 0;
}

class ModuleHooks {
  readonly resolve: Hook<ResolveContext, Resolved> | undefined;
  readonly load: Hook<LoadContext, LoadResult> | undefined;

  constructor(resolve: ModuleHooks['resolve'], load: ModuleHooks['load']) {
    this.resolve = resolve;
    this.load = load;
    Object.freeze(this);
  }

  deregister(): void {
    setRegistered(registered.filter((hooks) => hooks !== this));
  }

  [Symbol.dispose](): void {
    this.deregister();
  }
}

export function registerHooks({ resolve, load }: Partial<Pick<ModuleHooks, 'resolve' | 'load'>>): ModuleHooks {
  if (resolve) validateFunction(resolve, 'hooks.resolve');
  if (load) validateFunction(load, 'hooks.load');
  const hooks = new ModuleHooks(resolve || undefined, load || undefined);
  setRegistered([...registered, hooks]);
  return hooks;
}

function badResult(expected: string, property: string, hook: string, actual: unknown): Error {
  const message = `Expected ${expected} to be returned for the "${property}" from the "${hook}" hook but got ${describeType(actual)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_PROPERTY_VALUE', message);
}

/** All the hooks share one context, into which each one's changes are merged. */
function runChain<Context extends object, Result>(
  name: 'resolve' | 'load',
  last: Step<Context, Result>,
  check: (result: Result, hook: string, subject: string) => void,
  first: string,
  context: Context,
): Result {
  const hooks = registered.flatMap((entry) => (entry[name] as Hook<Context, Result> | undefined) ?? []);
  function runFrom(index: number, subject: string, changes?: Partial<Context>): Result {
    if (changes !== undefined && changes !== context) Object.assign(context, changes);
    const hook = hooks[index];
    if (hook === undefined) return last(subject, context);
    let calledNext = false;
    const result = hook(subject, context, (nextSubject, nextChanges) => {
      calledNext = true;
      return runFrom(index - 1, nextSubject, nextChanges);
    });
    const { shortCircuit } = result as { shortCircuit?: unknown };
    if (!calledNext && !shortCircuit) throw badResult('true', 'shortCircuit', name, shortCircuit);
    check(result, name, subject);
    return result;
  }
  return runFrom(hooks.length - 1, first);
}

function checkFormat(format: unknown, hook: string): void {
  if (format !== undefined && format !== null && typeof format !== 'string')
    throw badResult('a string', 'format', hook, format);
}

/** `hook` names the hook in a message. */
export function checkResolved(
  { url, format, importAttributes }: Resolved,
  hook: string,
  isUrl?: (url: string) => boolean,
): void {
  if (typeof url !== 'string' || isUrl?.(url) === false) throw badResult('a URL string', 'url', hook, url);
  checkFormat(format, hook);
  if (importAttributes && typeof importAttributes !== 'object') {
    throw badResult('an object', 'importAttributes', hook, importAttributes);
  }
}

export function checkLoaded({ format, source }: LoadResult, hook: string, url: string): void {
  checkFormat(format, hook);
  if (typeof source === 'string' || ArrayBuffer.isView(source) || isAnyArrayBuffer(source)) return;
  if (isBuiltinUrl(url) || format === 'builtin' || format === 'addon') return;
  // An imported CommonJS module can be left to its own loader.
  if (format === 'commonjs' && source === null) return;
  throw badResult('a string, an ArrayBuffer, or a TypedArray', 'source', hook, source);
}

export function runResolveHooks(
  specifier: string,
  context: ResolveContext,
  last: Step<ResolveContext, Resolved>,
): Resolved {
  return runChain('resolve', last, (result, hook) => checkResolved(result, hook), specifier, context);
}

export function runLoadHooks(url: string, context: LoadContext, last: Step<LoadContext, LoadResult>): LoadResult {
  return runChain('load', last, checkLoaded, url, context);
}

/** The conditions that reach the end of a chain, which a hook may have replaced. */
export function conditionsIn(context: ResolveContext): string[] {
  if (Array.isArray(context.conditions)) return context.conditions;
  throw invalidArgValue('context.conditions', context.conditions, 'expected an array');
}
