// What kind of module a file is: by its extension, by its package's "type", or failing both by its syntax.
import { hasFlag } from '../../engine/options.ts';
import { type CommonJsWrapper, compileCommonJs, compileEsModule } from './module_compiler_binding.js';
import { scopeType } from './module_resolver_binding.js';

const scopeFormats = [undefined, 'commonjs', 'module'] as const;

export function formatOfScope(path: string): 'commonjs' | 'module' | undefined {
  return scopeFormats[scopeType(path)];
}

/** Undefined if the syntax has to tell, or the extension is not one of JavaScript's or TypeScript's. */
export function declaredFormat(path: string): string | undefined {
  if (path.endsWith('.js')) return formatOfScope(path);
  if (path.endsWith('.mjs')) return 'module';
  if (path.endsWith('.cjs')) return 'commonjs';
  if (!path.endsWith('ts') || hasFlag('--no-experimental-strip-types')) return undefined;
  if (path.endsWith('.mts')) return 'module-typescript';
  if (path.endsWith('.cts')) return 'commonjs-typescript';
  if (!path.endsWith('.ts')) return undefined;
  const scope = formatOfScope(path);
  return scope === undefined ? 'typescript' : `${scope}-typescript`;
}

export function isTypeScript(format: string | null | undefined): format is `${string}typescript` {
  return format?.endsWith('typescript') === true;
}

export function withoutByteOrderMark(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

const moduleOnlySyntax = new Set([
  'Cannot use import statement outside a module',
  "Unexpected token 'export'",
  "Cannot use 'import.meta' outside a module",
]);

export function isAboutModuleSyntax(error: unknown): boolean {
  return error instanceof SyntaxError && moduleOnlySyntax.has(error.message);
}

/** Whether a source that failed to compile as CommonJS with this error was meant as an ES module. */
export function failedAsEsModule(error: unknown, source: string): boolean {
  if (isAboutModuleSyntax(error)) return true;
  // Top-level await and `const require` give errors of many kinds.
  try {
    compileEsModule(source, '');
    return true;
  } catch {
    return false;
  }
}

// What was compiled only to learn its format, kept until the module runs.
const sniffed = new Map<string, { source: string; wrapper: CommonJsWrapper }>();

/** A source that is neither counts as CommonJS, and reports its error when it is loaded. */
export function formatOfSyntax(source: string, filename: string): 'commonjs' | 'module' {
  try {
    sniffed.set(filename, { source, wrapper: compileCommonJs(source, filename) });
    return 'commonjs';
  } catch (error) {
    return failedAsEsModule(error, source) ? 'module' : 'commonjs';
  }
}

export function compileWrapper(source: string, filename: string): CommonJsWrapper {
  const known = sniffed.size > 0 ? sniffed.get(filename) : undefined;
  if (known === undefined) return compileCommonJs(source, filename);
  sniffed.delete(filename);
  return known.source === source ? known.wrapper : compileCommonJs(source, filename);
}

export function parseJsonModule(source: string, location: string): unknown {
  try {
    return JSON.parse(withoutByteOrderMark(source));
  } catch (error) {
    (error as Error).message = `${location}: ${(error as Error).message}`;
    throw error;
  }
}
