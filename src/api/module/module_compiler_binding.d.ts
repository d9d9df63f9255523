declare const kind: unique symbol;
export interface ModuleHandle {
  readonly [kind]: 'module';
}
export interface ScriptHandle {
  readonly [kind]: 'script';
}
export type ImportAttributes = Record<string, string>;
export type Namespace = Record<string, unknown>;
export type CommonJsWrapper = (
  this: unknown,
  exports: unknown,
  require: unknown,
  module: unknown,
  filename: string,
  dirname: string,
) => unknown;

/** Decoded as UTF-8, without a byte order mark. */
export function readSource(path: string): string;
export function compileCommonJs(content: string, filename: string): CommonJsWrapper;
export function compileEsModule(source: string, url: string): ModuleHandle;
export function compileGlobalScript(source: string, name: string): ScriptHandle;
export function runGlobalScript(script: ScriptHandle): unknown;
/** From the sourceMappingURL comment. */
export function sourceMapUrl(code: CommonJsWrapper | ModuleHandle): string | undefined;

/** Three values for each request: its specifier, its attributes or undefined, and whether it wants the source. */
export function moduleRequests(module: ModuleHandle): (string | ImportAttributes | undefined | boolean)[];
/** The names must be distinct. */
export function createSyntheticModule(name: string, exportNames: string[], evaluate: () => void): ModuleHandle;
export function setExport(module: ModuleHandle, name: string, value: unknown): void;
/** Also true of a property made by defineLazy, until it is read. */
export function hasGetter(object: object, name: string): boolean;
/** One for each request: a handle, or a WebAssembly.Module for the source phase. */
export function setDependencies(module: ModuleHandle, dependencies: object[]): void;
/** `global` picks a context other than the main one. */
export function instantiate(module: ModuleHandle, global?: object): void;
export function evaluate(module: ModuleHandle, global?: object): Promise<void>;
/** One of the numbers in module_status.ts. */
export function moduleStatus(module: ModuleHandle): number;
/** The module must be instantiated. */
export function moduleNamespace(module: ModuleHandle): Namespace;
export function moduleError(module: ModuleHandle): unknown;
export function isGraphAsync(module: ModuleHandle): boolean;
export function hasTopLevelAwait(module: ModuleHandle): boolean;
export function scriptId(module: ModuleHandle): number;
/** Each is a file and line, the source line and a caret. */
export function stalledAwaits(module: ModuleHandle): string[];
export function installImportHandlers(
  importModule: (
    importer: symbol | undefined,
    name: unknown,
    specifier: string,
    attributes: ImportAttributes | undefined,
    isSource: boolean,
    global: object | undefined,
  ) => Promise<unknown>,
  initMeta: (meta: object, name: string, scriptId: number) => void,
): void;

/** What `find` returns, or returned for this source in an earlier run. */
export function cachedExportNames(source: string, filename: string, find: () => string): string;
export const cachedStrippedTypes: typeof cachedExportNames;
export function flushCodeCache(): void;
export function codeCacheDirectory(): string | undefined;
export function moveCodeCache(directory: string): boolean;
