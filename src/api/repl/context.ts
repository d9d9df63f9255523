// The scope that a REPL's input runs in.
import { Console } from '../console/console_class.ts';
import { workingDirectory } from '../module/locations.ts';
import { makeRequire, moduleAt } from '../module/require_function.ts';
import { exposeBuiltins } from '../module/string_input.ts';
import { createContext } from '../vm/contexts.ts';
import { runInContext } from '../vm/script.ts';
import type { REPLServer } from './server.ts';

/** It has the language's own globals, and shares the rest with the main context. */
function separateScope(output: unknown): object {
  const context = createContext();
  const own: object = runInContext('globalThis', context) as object;
  for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(globalThis))) {
    if (!(name in own)) Object.defineProperty(context, name, property);
  }
  return Object.assign(context, { global: own, console: Reflect.construct(Console, [output]) });
}

export function makeScope(server: REPLServer): Record<string, unknown> {
  const scope = server.useGlobal ? globalThis : separateScope(server.output);
  const module = moduleAt(`${workingDirectory()}<repl>`, '<repl>');
  exposeBuiltins(scope);
  return Object.assign(scope, { module, require: makeRequire(module) });
}

const latest = [
  ['_', 'last', 'underscoreAssigned'],
  ['_error', 'lastError', 'underscoreErrAssigned'],
] as const;

/** `_` and `_error` follow the results until the user assigns them. */
export function defineLatest(server: REPLServer): void {
  for (const [name, value, isAssigned] of latest) {
    server[isAssigned] = false;
    Object.defineProperty(server.context, name, {
      get: () => server[value],
      set(given: unknown) {
        server[value] = given;
        if (!server[isAssigned]) server.say(`Expression assignment to ${name} now disabled.\n`);
        server[isAssigned] = true;
      },
      configurable: true,
    });
  }
}
