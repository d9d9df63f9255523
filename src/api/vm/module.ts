// vm.Module and its two kinds: ES modules that the program links itself.
import { codedError, invalidArgType, invalidArgValue, invalidThis } from '../../engine/errors.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import { validateFunction, validateObject, validateString } from '../../engine/validate.ts';
import { warnExperimental } from '../../engine/warnings.ts';
import { initialiseMetaWith } from '../module/import_meta.ts';
import {
  createSyntheticModule,
  hasTopLevelAwait,
  type ImportAttributes,
  instantiate,
  isGraphAsync,
  type ModuleHandle,
  moduleError,
  moduleNamespace,
  moduleRequests,
  moduleStatus,
  type Namespace,
  scriptId,
  setDependencies,
  setExport,
} from '../module/module_compiler_binding.js';
import { ERRORED, EVALUATING, INSTANTIATED, UNINSTANTIATED } from '../module/module_status.ts';
import { isModuleNamespaceObject } from '../util/types.ts';
import { type CodeOptions, compilationFrom, createCachedData, limitsFrom, type RunOptions } from './code_options.ts';
import { globalOf } from './contexts.ts';
import { setImporter } from './dynamic_import.ts';
import { compileModule, runModule } from './vm_binding.js';

interface Request {
  specifier: string;
  attributes: ImportAttributes;
  phase: string;
}

interface Place {
  identifier: string;
  context: object | undefined;
  global: object | undefined;
}

interface State extends Place {
  handle: ModuleHandle;
  requests: readonly Request[];
  /** Set once each request has its module. */
  dependencies?: Module[];
  /** V8 knows nothing of a link() in progress, or of one that failed. */
  isLinking?: boolean;
  linkFailure?: { error: unknown };
  /** Held here because import_meta.ts holds it weakly. */
  initialiseMeta?: (meta: object) => void;
}

type Linker = (specifier: string, referrer: Module, extra: object) => unknown;

const STATUS_NAMES = ['unlinked', 'linking', 'linked', 'evaluating', 'evaluated', 'errored'];
const states = new WeakMap<object, State>();
const unnamedCounts = new WeakMap<object, number>();

function stateOf(module: unknown, type = 'Module'): State {
  const state = states.get(module as object);
  if (state === undefined) throw invalidThis(type);
  return state;
}

function wrongStatus(requirement: string): Error {
  return codedError(Error, 'ERR_VM_MODULE_STATUS', `Module status ${requirement}`);
}

function notAModule(): Error {
  return codedError(Error, 'ERR_VM_MODULE_NOT_MODULE', 'Provided module is not an instance of Module');
}

function placeFrom({ identifier, context }: { identifier?: unknown; context?: unknown }): Place {
  warnExperimental('VM Modules');
  if (context !== undefined) validateObject(context, 'context');
  const global = context === undefined ? undefined : globalOf(context, 'options.context');
  if (identifier !== undefined) {
    validateString(identifier, 'options.identifier');
    return { identifier, context, global };
  }
  const count = unnamedCounts.get(global ?? globalThis) ?? 0;
  unnamedCounts.set(global ?? globalThis, count + 1);
  return { identifier: `vm:module(${count})`, context, global };
}

function checkDependency(candidate: unknown, state: State): Module {
  const dependency = states.get(candidate as object);
  if (dependency === undefined) throw notAModule();
  if (dependency.global !== state.global) {
    throw codedError(Error, 'ERR_VM_MODULE_DIFFERENT_CONTEXT', 'Linked modules must use the same context');
  }
  return candidate as Module;
}

function adopt(state: State, dependencies: Module[]): void {
  state.dependencies = dependencies;
  setDependencies(
    state.handle,
    dependencies.map((dependency) => stateOf(dependency).handle),
  );
}

async function linkWith(module: Module, linker: Linker): Promise<void> {
  const state = stateOf(module);
  state.isLinking = true;
  const fetch = async ({ specifier, attributes }: Request) => {
    const dependency = checkDependency(await linker(specifier, module, { attributes, assert: attributes }), state);
    if (dependency.status === 'errored') {
      const error = codedError(
        Error,
        'ERR_VM_MODULE_LINK_FAILURE',
        `request for '${specifier}' resolved to an errored module`,
      );
      throw Object.assign(error, { cause: dependency.error });
    }
    if (dependency.status === 'unlinked' && stateOf(dependency).dependencies === undefined)
      await linkWith(dependency, linker);
    return dependency;
  };
  try {
    adopt(state, await Promise.all(state.requests.map(fetch)));
  } catch (error) {
    state.linkFailure = { error };
    throw error;
  } finally {
    state.isLinking = false;
  }
}

function instantiateGraph(state: State): void {
  const reached = new Set([state]);
  for (const { identifier, requests, dependencies } of reached) {
    if (dependencies === undefined && requests.length > 0) {
      if (identifier === state.identifier)
        throw codedError(Error, 'ERR_VM_MODULE_LINK_FAILURE', 'module is not linked');
      const message = `request for '${requests[0]?.specifier}' can not be resolved on module '${identifier}' that is not linked`;
      throw codedError(Error, 'ERR_VM_MODULE_LINK_FAILURE', message);
    }
    for (const dependency of dependencies ?? []) {
      if (moduleStatus(stateOf(dependency).handle) === UNINSTANTIATED) reached.add(stateOf(dependency));
    }
  }
  instantiate(state.handle, state.global);
}

export class Module {
  constructor() {
    if (new.target === Module) throw new TypeError('Module is not a constructor');
  }

  get identifier(): string {
    return stateOf(this).identifier;
  }

  get context(): object | undefined {
    return stateOf(this).context;
  }

  get namespace(): Namespace {
    const { handle } = stateOf(this);
    if (moduleStatus(handle) < INSTANTIATED) throw wrongStatus('must not be unlinked or linking');
    return moduleNamespace(handle);
  }

  get status(): string {
    const { handle, isLinking, linkFailure } = stateOf(this);
    if (linkFailure !== undefined) return 'errored';
    return isLinking ? 'linking' : (STATUS_NAMES[moduleStatus(handle)] as string);
  }

  get error(): unknown {
    const { handle, linkFailure } = stateOf(this);
    if (linkFailure !== undefined) return linkFailure.error;
    if (moduleStatus(handle) !== ERRORED) throw wrongStatus('must be errored');
    return moduleError(handle);
  }

  async link(linker: Linker): Promise<void> {
    const state = stateOf(this);
    validateFunction(linker, 'linker');
    if (this.status === 'linked')
      throw codedError(Error, 'ERR_VM_MODULE_ALREADY_LINKED', 'Module has already been linked');
    if (this.status !== 'unlinked') throw wrongStatus('must be unlinked');
    await linkWith(this, linker);
    instantiateGraph(state);
  }

  evaluate(options: RunOptions = {}): Promise<void> {
    try {
      const { handle, global } = stateOf(this);
      const [timeout, breakOnSigint] = limitsFrom(options);
      return runModule(handle, global, timeout, breakOnSigint);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  [inspectCustom](depth: number, options: object, inspect: (value: unknown, options: object) => string): unknown {
    const { identifier, context } = stateOf(this);
    if (depth < 0) return this;
    const shown = Object.setPrototypeOf({ status: this.status, identifier, context }, Object.getPrototypeOf(this));
    return inspect(shown, { ...options, customInspect: false });
  }
}

function requestsOf(handle: ModuleHandle): readonly Request[] {
  const flat = moduleRequests(handle);
  const bare = <T extends object>(fields: T): T => Object.freeze(Object.assign(Object.create(null), fields));
  return Object.freeze(
    Array.from({ length: flat.length / 3 }, (_, i) =>
      bare({
        specifier: flat[3 * i] as string,
        attributes: bare((flat[3 * i + 1] ?? {}) as ImportAttributes),
        phase: flat[3 * i + 2] ? 'source' : 'evaluation',
      }),
    ),
  );
}

interface SourceTextOptions extends CodeOptions {
  identifier?: unknown;
  context?: unknown;
  initializeImportMeta?: (meta: object, module: Module) => void;
}

export class SourceTextModule extends Module {
  #specifiers: readonly string[] | undefined;

  constructor(sourceText: unknown, options: SourceTextOptions = {}) {
    validateString(sourceText, 'sourceText');
    validateObject(options, 'options');
    super();
    const { lineOffset, columnOffset, cachedData, importModuleDynamically, initializeImportMeta } =
      options as SourceTextOptions;
    if (initializeImportMeta !== undefined) validateFunction(initializeImportMeta, 'options.initializeImportMeta');
    const place = placeFrom(options);
    const compilation = compilationFrom(
      { lineOffset, columnOffset, cachedData, importModuleDynamically },
      place.identifier,
    );
    // A symbol of its own gives the module a script id of its own, and keeps this object alive for as long as its code.
    compilation.importer = Symbol('module');
    const [handle, usedCachedData] = compileModule(sourceText, compilation, place.global, compilation.cachedData);
    if (cachedData !== undefined && !usedCachedData) {
      throw codedError(Error, 'ERR_VM_MODULE_CACHED_DATA_REJECTED', 'cachedData buffer was rejected');
    }
    const initialiseMeta = (meta: object) => initializeImportMeta?.(meta, this);
    states.set(this, { ...place, handle, requests: requestsOf(handle), initialiseMeta });
    setImporter(compilation.importer, compilation.importOption, this);
    initialiseMetaWith(scriptId(handle), initialiseMeta);
  }

  linkRequests(modules: unknown): void {
    const state = stateOf(this, 'SourceTextModule');
    if (this.status !== 'unlinked') throw wrongStatus('must be unlinked');
    if (!Array.isArray(modules)) throw invalidArgType('modules', 'Array', modules);
    const dependencies = Array.from(modules, (module) => checkDependency(module, state));
    const mismatch = (message: string) => codedError(TypeError, 'ERR_MODULE_LINK_MISMATCH', message);
    if (dependencies.length !== state.requests.length) {
      throw mismatch(`Expected ${state.requests.length} modules, got ${dependencies.length}`);
    }
    const byRequest = new Map<string, Module>();
    for (const [i, { specifier, attributes }] of state.requests.entries()) {
      const key = JSON.stringify([specifier, attributes]);
      if ((byRequest.get(key) ?? dependencies[i]) !== dependencies[i]) {
        throw mismatch(`Module request '${specifier}' at index ${i} must be linked to the same module as its twin`);
      }
      byRequest.set(key, dependencies[i] as Module);
    }
    adopt(state, dependencies);
  }

  instantiate(): void {
    const state = stateOf(this, 'SourceTextModule');
    if (this.status !== 'unlinked') throw wrongStatus('must be unlinked');
    instantiateGraph(state);
  }

  get dependencySpecifiers(): readonly string[] {
    const { requests } = stateOf(this, 'SourceTextModule');
    this.#specifiers ??= Object.freeze(requests.map(({ specifier }) => specifier));
    return this.#specifiers;
  }

  get moduleRequests(): readonly Request[] {
    return stateOf(this, 'SourceTextModule').requests;
  }

  hasAsyncGraph(): boolean {
    const { handle } = stateOf(this, 'SourceTextModule');
    if (moduleStatus(handle) < INSTANTIATED) throw wrongStatus('must be instantiated');
    return isGraphAsync(handle);
  }

  hasTopLevelAwait(): boolean {
    return hasTopLevelAwait(stateOf(this, 'SourceTextModule').handle);
  }

  createCachedData(): Uint8Array {
    const { handle } = stateOf(this, 'SourceTextModule');
    if (moduleStatus(handle) < EVALUATING) return createCachedData(handle);
    const message = 'Cached data cannot be created for a module which has been evaluated';
    throw codedError(Error, 'ERR_VM_MODULE_CANNOT_CREATE_CACHED_DATA', message);
  }
}

export class SyntheticModule extends Module {
  constructor(
    exportNames: unknown,
    evaluateCallback: () => void,
    options: { identifier?: unknown; context?: unknown } = {},
  ) {
    if (!Array.isArray(exportNames) || exportNames.some((name) => typeof name !== 'string')) {
      throw invalidArgType('exportNames', 'Array of unique strings', exportNames);
    }
    const seen = new Set<string>();
    for (const name of exportNames) {
      if (seen.has(name)) throw invalidArgValue(`exportNames.${name}`, name, 'is duplicated');
      seen.add(name);
    }
    validateFunction(evaluateCallback, 'evaluateCallback');
    validateObject(options, 'options');
    super();
    const place = placeFrom(options);
    const handle = createSyntheticModule(place.identifier, [...seen], () => evaluateCallback.call(this));
    states.set(this, { ...place, handle, requests: [] });
    instantiate(handle, place.global);
  }

  /** It imports nothing, so it is linked from the start. */
  override async link(): Promise<void> {}

  setExport(name: unknown, value: unknown): void {
    const { handle } = stateOf(this, 'SyntheticModule');
    validateString(name, 'name');
    setExport(handle, name, value);
  }
}

/** What import() gives for the value that an importModuleDynamically callback returned. */
export function namespaceOfImported(imported: unknown, isSource: boolean): unknown {
  if (isModuleNamespaceObject(imported) && !isSource) return imported;
  const state = states.get(imported as object);
  if (state === undefined) throw notAModule();
  if ((imported as Module).status === 'errored') throw (imported as Module).error;
  if (isSource) throw new SyntaxError(`Source phase import object is not defined for module '${state.identifier}'`);
  return (imported as Module).namespace;
}
