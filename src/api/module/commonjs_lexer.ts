// cjs-module-lexer, in a file of its own so that it loads only when a result is not in the cache.
// @ts-expect-error: its types are those of its ES build, and the CommonJS one is packed
import lexer from 'cjs-module-lexer';

const definition = /defineProperty\s*\(\s*(?:module\.)?exports\s*,\s*['"]([^'"]*)/g;

/**
 * The lexer withdraws an assigned name if it is also given a getter that might have side effects, which is how
 * TypeScript compiles `export { default as name } from`. Node keeps it, so look again with the definitions hidden.
 */
function withAssignedNames(names: string[], source: string): string[] {
  const found = new Set(names);
  if (source.matchAll(definition).every(([, name]) => found.has(name))) return names;
  const assigned: string[] = lexer.parse(source.replace(definition, '_$&')).exports;
  return [...found.union(new Set(assigned))];
}

/** Nothing for a source that cannot be read, whose syntax error comes when it runs. */
export function findExports(source: string): [names: string[], reexports: string[]] {
  try {
    const { exports, reexports } = lexer.parse(source);
    return [withAssignedNames(exports, source), reexports];
  } catch {
    return [[], []];
  }
}
