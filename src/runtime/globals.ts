// The global scope. Each name that a *.globals.ts file exports is loaded when first read.
import { loadLibraryModule } from '../engine/engine_binding.js';
import { globalModules } from '../engine/manifest.js';

const scope = globalThis;

function define(name: string, value: unknown, enumerable: boolean): void {
  Reflect.defineProperty(scope, name, { value, writable: true, configurable: true, enumerable });
}

/** An accessor that replaces itself. V8's own lazy properties stay slow for ever on the global object. */
function defineOnDemand(name: string, id: string): void {
  // As in Web IDL, functions and objects are enumerable and classes are not.
  const enumerable = /^[a-z]/.test(name);
  function get(): unknown {
    const value = (loadLibraryModule(id) as Record<string, unknown>)[name];
    // A test framework may have copied the accessor, and since put something else here.
    if (Object.getOwnPropertyDescriptor(scope, name)?.get === get) define(name, value, enumerable);
    return value;
  }
  function set(this: object | undefined, value: unknown): void {
    Reflect.defineProperty(this ?? scope, name, { value, writable: true, configurable: true, enumerable });
  }
  Object.defineProperty(scope, name, { get, set, configurable: true, enumerable });
}

/** `core` holds the globals that are in the snapshot anyway. */
export function defineGlobals(core: { enumerable: object; hidden: object }): void {
  Object.assign(scope, core.enumerable);
  for (const [name, value] of Object.entries(core.hidden)) define(name, value, false);
  for (const [name, id] of globalModules) if (!Object.hasOwn(scope, name)) defineOnDemand(name, id);
  Object.defineProperty(scope, Symbol.toStringTag, { value: 'global', configurable: true });
}
