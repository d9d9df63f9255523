// vm contexts. A program names one by its sandbox; the bindings name it by its global object.
import { invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { hasFlag } from '../../engine/options.ts';
import { validateBoolean, validateObject, validateOneOf, validateString } from '../../engine/validate.ts';
import { checkImportOption, setContextImporter } from './dynamic_import.ts';
import { makeContext } from './vm_binding.js';

const protoGuard = lazy(() => import('./disable_proto.ts'));

export const DONT_CONTEXTIFY = Symbol('vm_context_no_contextify');

export interface ContextOptions {
  name?: unknown;
  origin?: unknown;
  codeGeneration?: unknown;
  microtaskMode?: unknown;
  importModuleDynamically?: unknown;
}

const globals = new WeakMap<object, object>();

function validateSandbox(value: unknown, name: string): asserts value is object {
  if (typeof value !== 'object' || value === null) throw invalidArgType(name, 'object', value);
}

export function isContext(object: unknown): boolean {
  validateSandbox(object, 'object');
  return globals.has(object);
}

export function globalOf(context: unknown, name: string, expected = 'vm.Context'): object {
  if (expected === 'vm.Context') validateSandbox(context, name === 'contextifiedObject' ? 'object' : name);
  const global = globals.get(context as object);
  if (global === undefined) throw invalidArgType(name, expected, context);
  return global;
}

export function codeGenerationFrom(options: unknown, name: string): { strings: boolean; wasm: boolean } {
  if (options !== undefined) validateObject(options, name);
  const { strings = true, wasm = true } = (options ?? {}) as { strings?: unknown; wasm?: unknown };
  validateBoolean(strings, `${name}.strings`);
  validateBoolean(wasm, `${name}.wasm`);
  return { strings, wasm };
}

export function createContext(contextObject: unknown = {}, options: ContextOptions = {}): object {
  if (contextObject !== DONT_CONTEXTIFY && isContext(contextObject)) return contextObject as object;
  validateObject(options, 'options');
  const { name, origin, codeGeneration, microtaskMode, importModuleDynamically } = options as ContextOptions;
  if (name !== undefined) validateString(name, 'options.name');
  if (origin !== undefined) validateString(origin, 'options.origin');
  const allowed = codeGenerationFrom(codeGeneration, 'options.codeGeneration');
  validateOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  const importOption = checkImportOption(importModuleDynamically);

  const sandbox = contextObject === DONT_CONTEXTIFY ? undefined : (contextObject as object);
  const global = makeContext(sandbox, { ...allowed, ownsMicrotasks: microtaskMode !== undefined });
  if (hasFlag('--disable-proto')) protoGuard().disableProto(global);
  const context = sandbox ?? global;
  globals.set(context, global);
  setContextImporter(global, importOption, context);
  return context;
}
