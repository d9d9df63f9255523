/** Strings joined by NUL. */
type Names = string;
/** Missing, a file, or a directory. */
export type EntryKind = 0 | 1 | 2;

/** `paths` must be absolute. */
export function findRequired(
  request: string,
  paths: Names,
  extensions: Names,
  conditions: Names,
  preserveSymlinks: boolean,
): string | undefined;
/** For "#name" and for the parent's own package. */
export function findRequiredInScope(
  request: string,
  parent: string,
  conditions: Names,
  preserveSymlinks: boolean,
  builtins: Names,
): string | undefined;
/** A string is a file that exists, named with no query or fragment, or else "node:NAME". */
export function resolveImportPath(
  specifier: string,
  parent: string,
  conditions: Names,
  preserveSymlinks: boolean,
  builtins: Names,
): string | [path: string, suffix: string, kind: EntryKind];
/** The package's folder. */
export function findPackage(specifier: string, parent: string): string;
/** The "type" of the package around a file: none, commonjs or module. */
export function scopeType(path: string): 0 | 1 | 2;
export function scopeJsonPath(path: string): string | undefined;
export function entryKind(path: string): EntryKind;
export function takeDeprecations(): [code: string, message: string][] | undefined;
