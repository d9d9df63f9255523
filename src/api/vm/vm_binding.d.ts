import type { ModuleHandle, ScriptHandle } from '../module/module_compiler_binding.js';

export interface Origin {
  filename: string;
  lineOffset: number;
  columnOffset: number;
  /** Passed back when the code calls import(). */
  importer: symbol;
}

/** A context's global object, or undefined for the main context. */
type Global = object | undefined;
type AnyFunction = (...args: unknown[]) => unknown;

/** Returns the global object. */
export function makeContext(
  sandbox: object | undefined,
  options: { strings: boolean; wasm: boolean; ownsMicrotasks: boolean },
): object;
export function compileScript(
  code: string,
  origin: Origin,
  cachedData: ArrayBufferView | undefined,
): [script: ScriptHandle, usedCachedData: boolean, sourceMapURL: string | undefined, sourceURL: string | undefined];
export function compileFunctionBody(
  code: string,
  origin: Origin,
  global: Global,
  params: string[],
  contextExtensions: object[],
  cachedData: ArrayBufferView | undefined,
): [compiled: AnyFunction, usedCachedData: boolean];
export function compileModule(
  code: string,
  origin: Origin,
  global: Global,
  cachedData: ArrayBufferView | undefined,
): [module: ModuleHandle, usedCachedData: boolean];
/** Empty if V8 cannot serialise the code. A function must come from compileFunctionBody. */
export function cachedDataOf(code: ScriptHandle | ModuleHandle | AnyFunction): ArrayBuffer;
export function runScript(
  script: ScriptHandle,
  global: Global,
  timeout: number | undefined,
  breakOnSigint: boolean,
  displayErrors: boolean,
): unknown;
export function runModule(
  module: ModuleHandle,
  global: Global,
  timeout: number | undefined,
  breakOnSigint: boolean,
): Promise<void>;
export function startMeasuringMemory(isDetailed: boolean, isEager: boolean): Promise<object>;
