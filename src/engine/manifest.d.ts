// The build writes this module from the names of the files in the tree.

/** From each builtin's name to its module's id. */
export const publicModules: ReadonlyMap<string, string>;
/** From each global's name to the id of the module that exports it. */
export const globalModules: ReadonlyMap<string, string>;
