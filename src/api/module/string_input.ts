// Programs given as text: --eval, --print, standard input and --check.
import { type CodedError, codedError, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { hasFlag, optionValue } from '../../engine/options.ts';
import { process } from '../process/process.ts';
import { builtinModules, requireBuiltin } from './builtin_modules.ts';
import { warnOfModuleSyntax } from './commonjs_compile.ts';
import { declaredFormat, failedAsEsModule, isTypeScript, withoutByteOrderMark } from './formats.ts';
import { urlOfPath, workingDirectory } from './locations.ts';
import { compileCommonJs, compileEsModule, compileGlobalScript, runGlobalScript } from './module_compiler_binding.js';
import { makeRequire, moduleAt } from './require_function.ts';
import { settings } from './settings.ts';

const typeScript = lazy(() => import('./typescript.ts'));
const esEntry = lazy(() => import('./esm_entry.ts'));
const globalConsole = lazy(() => import('../console/global_console.ts'));

function inputType(): string | undefined {
  const type = optionValue('--input-type');
  if (type === undefined || /^(module|commonjs)(-typescript)?$/.test(type)) return type;
  throw invalidArgValue('--input-type', type, 'must be "module" or "commonjs"');
}

/** So that `rondo -p os.EOL` works. */
export function exposeBuiltins(scope: object): void {
  for (const name of builtinModules) {
    if (!/^[a-z]\w*$/.test(name) || (name in scope && name !== 'crypto')) continue;
    const set = (value: unknown) => {
      Object.defineProperty(scope, name, { value, writable: true, enumerable: true, configurable: true });
    };
    Object.defineProperty(scope, name, { get: () => requireBuiltin(name), set, configurable: true });
  }
}

/** The compiled script, or undefined if the source is an ES module. */
function compileUnlessModule<T>(
  source: string,
  name: string,
  format: string | undefined,
  compile: () => T,
): T | undefined {
  if (format === 'module') return undefined;
  try {
    return compile();
  } catch (error) {
    if (format === undefined && settings().detectsModules && failedAsEsModule(error, source)) return undefined;
    if (name.startsWith('/')) warnOfModuleSyntax(error, name);
    throw error;
  }
}

/** Code of no declared format is TypeScript if it parses as that and not as JavaScript. */
function stripIfNeeded(source: string, name: string): string {
  if (hasFlag('--no-experimental-strip-types')) return source;
  for (const compile of [compileGlobalScript, compileEsModule]) {
    try {
      compile(source, name);
      return source;
    } catch {
      // Try it as the next kind.
    }
  }
  try {
    return typeScript().toJavaScript(source, name);
  } catch (error) {
    if ((error as CodedError).code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX') throw error;
    return source;
  }
}

function asJavaScript(text: string, name: string, format: string | undefined): [source: string, format?: string] {
  if (isTypeScript(format)) return [typeScript().toJavaScript(text, name), typeScript().javaScriptFormat(format)];
  const source = withoutByteOrderMark(text);
  return [format === undefined && !name.startsWith('/') ? stripIfNeeded(source, name) : source, format];
}

export function evaluateString(text: string, name: string, print: boolean): void {
  const [source, format] = asJavaScript(text, name, inputType());
  if (name === '[eval]') exposeBuiltins(globalThis);
  const script = compileUnlessModule(source, name, format, () => compileGlobalScript(source, name));
  if (script === undefined) {
    if (print) throw codedError(Error, 'ERR_EVAL_ESM_CANNOT_PRINT', '--print cannot be used with ESM input');
    esEntry().runEntrySource(source, `${urlOfPath(workingDirectory())}[eval1]`);
    return;
  }
  const run = () => {
    const module = moduleAt(workingDirectory() + name, name);
    const scope = { __filename: name, module, exports: module.exports, __dirname: '.', require: makeRequire(module) };
    Object.assign(globalThis, scope);
    const result = runGlobalScript(script);
    // At exit, so that a promise is shown as it settled.
    if (print) process.once('exit', () => globalConsole().console.log(result));
  };
  if (hasFlag('--import')) esEntry().runAfterImports(run);
  else run();
}

export function checkString(text: string, filename: string): void {
  const [source, format] = asJavaScript(
    text,
    filename,
    filename.startsWith('/') ? declaredFormat(filename) : inputType(),
  );
  if (compileUnlessModule(source, filename, format, () => compileCommonJs(source, filename)) === undefined) {
    compileEsModule(source, filename);
  }
}
