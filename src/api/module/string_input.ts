// Programs given as text: --eval, --print, standard input and --check.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { hasFlag, optionValue } from '../../engine/options.ts';
import { process } from '../process/process.ts';
import { builtinModules, requireBuiltin } from './builtin_modules.ts';
import { warnOfModuleSyntax } from './commonjs_compile.ts';
import { declaredFormat, failedAsEsModule, refuseTypeScript, withoutByteOrderMark } from './formats.ts';
import { urlOfPath, workingDirectory } from './locations.ts';
import { compileCommonJs, compileEsModule, compileGlobalScript, runGlobalScript } from './module_compiler_binding.js';
import { makeRequire, moduleAt } from './require_function.ts';
import { settings } from './settings.ts';

const esEntry = lazy(() => import('./esm_entry.ts'));
const globalConsole = lazy(() => import('../console/global_console.ts'));

function inputType(): string | undefined {
  const type = optionValue('--input-type');
  refuseTypeScript(type, 'this --input-type');
  if (type === undefined || type === 'module' || type === 'commonjs') return type;
  throw invalidArgValue('--input-type', type, 'must be "module" or "commonjs"');
}

/** So that `rondo -p os.EOL` works. */
function exposeBuiltins(): void {
  for (const name of builtinModules) {
    if (!/^[a-z]\w*$/.test(name) || (name in globalThis && name !== 'crypto')) continue;
    const set = (value: unknown) => {
      Object.defineProperty(globalThis, name, { value, writable: true, enumerable: true, configurable: true });
    };
    Object.defineProperty(globalThis, name, { get: () => requireBuiltin(name), set, configurable: true });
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

export function evaluateString(text: string, name: string, print: boolean): void {
  const source = withoutByteOrderMark(text);
  if (name === '[eval]') exposeBuiltins();
  const script = compileUnlessModule(source, name, inputType(), () => compileGlobalScript(source, name));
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
  const source = withoutByteOrderMark(text);
  const isFile = filename.startsWith('/');
  const format = isFile ? declaredFormat(filename) : inputType();
  refuseTypeScript(format, filename);
  if (compileUnlessModule(source, filename, format, () => compileCommonJs(source, filename)) === undefined) {
    compileEsModule(source, filename);
  }
}
