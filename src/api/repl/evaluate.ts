// The REPL's own `eval`. Input is a script; with `await` in it, it is the body of an async function.
import { lazy } from '../../engine/lazy.ts';
import { USE_MAIN_CONTEXT_DEFAULT_LOADER } from '../vm/dynamic_import.ts';
import { Script } from '../vm/script.ts';

const parser = lazy(() => import('../module/amaro.ts'));

export const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
export const REPL_MODE_STRICT = Symbol('repl-strict');

/** Passed to an eval function's callback to ask for more lines. */
export class Recoverable extends SyntaxError {
  readonly err: unknown;

  constructor(err: unknown) {
    super();
    this.err = err;
  }
}

function compile(code: string, filename: string): Script {
  return new Script(code, { filename, importModuleDynamically: USE_MAIN_CONTEXT_DEFAULT_LOADER });
}

function tryCompile(code: string, filename: string): Script | undefined {
  try {
    return compile(code, filename);
  } catch {
    return undefined;
  }
}

/** V8 can tell what the code declares at its top level: declaring that name again is an error. */
function declaredNames(code: string): string[] {
  const words = new Set(code.match(/[\p{ID_Start}$_][\p{ID_Continue}$]*/gu));
  const accepts = (body: string) => tryCompile(`(async () => { ${body}\n})`, '') !== undefined;
  return [...words].filter((word) => accepts(`let ${word}`) && !accepts(`let ${word}; ${code}`));
}

/** Its declarations become globals, and its value is that of its last expression, in a box. */
function compileAwaiting(code: string, filename: string): Script | undefined {
  if (!/\bawait\b/.test(code) || tryCompile(`(async () => { ${code}\n})`, '') === undefined) return undefined;
  const keep = `Object.assign(globalThis, { ${declaredNames(code)} })`;
  const statementStarts = [0, ...[...code.matchAll(/[;\n]/g)].map(({ index }) => index + 1)];
  for (const start of statementStarts) {
    const last = code.slice(start).replace(/[;\s]+$/, '');
    const script = tryCompile(`(async () => { ${code.slice(0, start)}; return [(${last}\n), ${keep}]; })()`, filename);
    if (script !== undefined) return script;
  }
  return compile(`(async () => { ${code}\n; return [undefined, ${keep}]; })()`, filename);
}

export function isValidSyntax(code: string): boolean {
  return [`(async () => { ${code}\n})`, `(${code}\n)`].some((form) => tryCompile(form, '') !== undefined);
}

interface Evaluator {
  replMode: symbol;
  breakEvalOnSigint: boolean;
  _setRawMode(mode: boolean): boolean | undefined;
}

function runIn(context: object, script: Script, server: Evaluator | undefined): unknown {
  const breakOnSigint = server?.breakEvalOnSigint ?? false;
  // A raw terminal would not turn Ctrl+C into a signal.
  const wasRaw = breakOnSigint && server?._setRawMode(false);
  const options = { displayErrors: false, breakOnSigint };
  try {
    return context === globalThis ? script.runInThisContext(options) : script.runInContext(context, options);
  } finally {
    if (wasRaw) server?._setRawMode(true);
  }
}

export type Done = (error: unknown, result?: unknown) => void;

export function evaluate(
  this: Evaluator | undefined,
  code: string,
  context: object,
  filename: string,
  done: Done,
): void {
  const run = (script: Script) => runIn(context, script, this);
  const fail = (error: unknown) => done(error || new Error(`A falsy value was thrown: ${error}`));
  const prologue = this?.replMode === REPL_MODE_STRICT ? "'use strict'; void 0; " : '';
  let result: unknown;
  try {
    const awaiting = compileAwaiting(prologue + code, filename);
    if (awaiting !== undefined)
      return void (run(awaiting) as Promise<unknown[]>).then(([value]) => done(null, value), fail);
    // Braces are more likely meant as an object than as a block.
    let script = /^\s*\{[\s\S]*\}\s*$/.test(code) ? tryCompile(`${prologue}(${code})`, filename) : undefined;
    try {
      script ??= compile(prologue + code, filename);
    } catch (error) {
      throw parser().isUnfinished(code) ? new Recoverable(error) : error;
    }
    result = run(script);
  } catch (error) {
    return fail(error);
  }
  done(null, result);
}
