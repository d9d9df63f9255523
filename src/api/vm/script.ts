// vm.Script, the functions that compile one and run it at once, and compileFunction.
import { validateArray, validateObject, validateString, validateStringArray } from '../../engine/validate.ts';
import type { ScriptHandle } from '../module/module_compiler_binding.js';
import {
  type CodeOptions,
  compilationFrom,
  createCachedData,
  limitsFrom,
  type RunOptions,
  reportCachedData,
} from './code_options.ts';
import { type ContextOptions, codeGenerationFrom, createContext, globalOf } from './contexts.ts';
import { setImporter } from './dynamic_import.ts';
import { compileFunctionBody, compileScript, runScript } from './vm_binding.js';

interface NewContextOptions extends RunOptions {
  contextName?: unknown;
  contextOrigin?: unknown;
  contextCodeGeneration?: unknown;
  microtaskMode?: unknown;
}

function contextOptionsFrom(options: NewContextOptions | undefined): ContextOptions {
  const { contextName, contextOrigin, contextCodeGeneration, microtaskMode } = options ?? {};
  if (contextName !== undefined) validateString(contextName, 'options.contextName');
  if (contextOrigin !== undefined) validateString(contextOrigin, 'options.contextOrigin');
  if (microtaskMode !== undefined) validateString(microtaskMode, 'options.microtaskMode');
  return { codeGeneration: codeGenerationFrom(contextCodeGeneration, 'options.contextCodeGeneration'), microtaskMode };
}

export class Script {
  readonly #handle: ScriptHandle;
  declare sourceURL: string | undefined;
  declare sourceMapURL: string | undefined;

  constructor(code: unknown, options: CodeOptions | string = {}) {
    const text = `${code}`;
    if (typeof options !== 'string') validateObject(options, 'options');
    const compilation = compilationFrom(
      typeof options === 'string' ? { filename: options } : options,
      'evalmachine.<anonymous>',
    );
    const [handle, usedCachedData, sourceMapURL, sourceURL] = compileScript(text, compilation, compilation.cachedData);
    this.#handle = handle;
    setImporter(compilation.importer, compilation.importOption, this);
    reportCachedData(this, handle, compilation, usedCachedData);
    this.sourceURL = sourceURL;
    this.sourceMapURL = sourceMapURL;
  }

  static #handleOf(script: unknown): ScriptHandle {
    if (typeof script === 'object' && script !== null && #handle in script) return script.#handle;
    throw new TypeError('Illegal invocation');
  }

  runInThisContext(options?: RunOptions): unknown {
    return runScript(Script.#handleOf(this), undefined, ...limitsFrom(options));
  }

  runInContext(contextifiedObject: object, options?: RunOptions): unknown {
    return runScript(
      Script.#handleOf(this),
      globalOf(contextifiedObject, 'contextifiedObject'),
      ...limitsFrom(options),
    );
  }

  runInNewContext(contextObject?: unknown, options?: NewContextOptions): unknown {
    return this.runInContext(createContext(contextObject, contextOptionsFrom(options)), options);
  }

  createCachedData(): Uint8Array {
    return createCachedData(Script.#handleOf(this));
  }
}

type Options = (CodeOptions & NewContextOptions) | string | undefined;

function asObject(options: Options): CodeOptions & NewContextOptions {
  return typeof options === 'string' ? { filename: options } : { ...options };
}

export function createScript(code: unknown, options?: CodeOptions | string): Script {
  return new Script(code, options);
}

export function runInContext(code: unknown, contextifiedObject: object, options?: Options): unknown {
  globalOf(contextifiedObject, 'contextifiedObject');
  const given = asObject(options);
  return new Script(code, given).runInContext(contextifiedObject, given);
}

export function runInNewContext(code: unknown, contextObject?: unknown, options?: Options): unknown {
  const given = asObject(options);
  const context = createContext(contextObject, contextOptionsFrom(given));
  return new Script(code, given).runInContext(context, given);
}

export function runInThisContext(code: unknown, options?: Options): unknown {
  const given = typeof options === 'string' ? { filename: options } : options;
  return new Script(code, given).runInThisContext(given as RunOptions);
}

interface FunctionOptions extends CodeOptions {
  parsingContext?: unknown;
  contextExtensions?: unknown;
}

export function compileFunction(code: unknown, params: unknown = [], options: FunctionOptions = {}): object {
  validateString(code, 'code');
  validateStringArray(params, 'params');
  validateObject(options, 'options');
  const compilation = compilationFrom(options, '');
  const { parsingContext, contextExtensions = [] } = options as FunctionOptions;
  const global =
    parsingContext === undefined ? undefined : globalOf(parsingContext, 'options.parsingContext', 'Context');
  validateArray(contextExtensions, 'options.contextExtensions');
  const extensions = contextExtensions.map((extension, i) => {
    validateObject(extension, `options.contextExtensions[${i}]`);
    return extension;
  });
  const [compiled, usedCachedData] = compileFunctionBody(
    code,
    compilation,
    global,
    params,
    extensions,
    compilation.cachedData,
  );
  setImporter(compilation.importer, compilation.importOption, compiled);
  reportCachedData(compiled, compiled, compilation, usedCachedData);
  return compiled;
}
