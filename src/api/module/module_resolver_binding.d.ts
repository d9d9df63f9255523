/** Strings joined by NUL. */
type Names = string;
/** Missing, a file, or a directory. */
export type EntryKind = 0 | 1 | 2;

/**
 * Looks for "#name" or the parent's own package unless `parent` is empty, then in `paths`, which must be absolute.
 * The flags are in resolver_calls.ts.
 */
export function findRequired(
  request: string,
  parent: string,
  paths: Names,
  extensions: Names,
  conditions: Names,
  flags: number,
  builtins: Names,
): [path: string, source: string | undefined] | undefined;
/** The path of a builtin is "node:NAME". The suffix is the query and fragment. */
export function resolveImportPath(
  specifier: string,
  parent: string,
  conditions: Names,
  flags: number,
  builtins: Names,
): [path: string, suffix: string, kind: EntryKind, source: string | undefined];
/** `from` must be absolute. */
export function nodeModulesPaths(from: string): string[];
/** The package's folder. */
export function findPackage(specifier: string, parent: string): string;
/** The "type" of the package around a file: none, commonjs or module. */
export function scopeType(path: string): 0 | 1 | 2;
export function scopeJsonPath(path: string): string | undefined;
export function entryKind(path: string): EntryKind;
export function takeDeprecations(): [code: string, message: string][] | undefined;
