// cjs-module-lexer, in a file of its own so that it loads only when a result is not in the cache.
// @ts-expect-error: its types are those of its ES build, and the CommonJS one is packed
import lexer from 'cjs-module-lexer';

/** Nothing for a source that cannot be read, whose syntax error comes when it runs. */
export function findExports(source: string): [names: string[], reexports: string[]] {
  try {
    const { exports, reexports } = lexer.parse(source);
    return [exports, reexports];
  } catch {
    return [[], []];
  }
}
