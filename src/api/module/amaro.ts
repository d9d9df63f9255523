// amaro, in a file of its own so that its WebAssembly loads only when a result is not in the cache.
// @ts-expect-error: the package does not export this file, which is all that its entry point loads
import amaro from 'amaro/dist/internal.js';
import { codedError } from '../../engine/errors.ts';

/** Replaces types with spaces, so that every position stays as it is. */
export function blankTypes(source: string, filename: string): string {
  try {
    return amaro.transformSync(source, { mode: 'strip-only', filename }).code;
  } catch (thrown) {
    if (thrown instanceof Error) throw thrown;
    const { code, message, snippet, startLine } = thrown as Record<string, string>;
    const kind = code === 'UnsupportedSyntax' ? 'UNSUPPORTED' : 'INVALID';
    const error = codedError(SyntaxError, `ERR_${kind}_TYPESCRIPT_SYNTAX`, message);
    error.stack = `${filename}:${startLine}\n${snippet}\n${error.stack}`;
    throw error;
  }
}

/** Whether more lines could make the source valid. */
export function isUnfinished(source: string): boolean {
  return amaro.isRecoverableError(source);
}
