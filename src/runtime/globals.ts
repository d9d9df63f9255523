// The global scope. Each name that a *.globals.ts file exports is loaded when first read.
import { loadLibraryModule } from '../engine/engine_binding.js';
import { defineLazy } from '../engine/lazy.ts';
import { globalModules } from '../engine/manifest.js';

const scope = globalThis;

function define(name: string, value: unknown, enumerable: boolean): void {
  Object.defineProperty(scope, name, { value, writable: true, configurable: true, enumerable });
}

/** `core` holds the globals that are in the snapshot anyway. */
export function defineGlobals(core: { enumerable: object; hidden: object }): void {
  Object.assign(globalThis, core.enumerable);
  for (const [name, value] of Object.entries(core.hidden)) define(name, value, false);
  for (const [name, id] of globalModules) {
    if (Object.hasOwn(globalThis, name)) continue;
    // As in Web IDL, functions and objects are enumerable and classes are not.
    const enumerable = /^[a-z]/.test(name);
    const load = () => {
      const value = (loadLibraryModule(id) as Record<string, unknown>)[name];
      // On any other object V8 does this itself.
      if (Reflect.deleteProperty(scope, name)) define(name, value, enumerable);
      return value;
    };
    defineLazy(scope, { [name]: load }, { enumerable });
  }
  Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });
}
