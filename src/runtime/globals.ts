// The global scope. Each name that a *.globals.ts file exports is loaded when first read.
import { loadLibraryModule } from '../engine/engine_binding.js';
import { defineLazy } from '../engine/lazy.ts';
import { globalModules } from '../engine/manifest.js';

/** `core` holds the globals that are in the snapshot anyway. */
export function defineGlobals(core: { enumerable: object; hidden: object }): void {
  Object.assign(globalThis, core.enumerable);
  for (const [name, value] of Object.entries(core.hidden)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: false });
  }
  for (const [name, id] of globalModules) {
    if (Object.hasOwn(globalThis, name)) continue;
    const load = () => (loadLibraryModule(id) as Record<string, unknown>)[name];
    // As in Web IDL, functions and objects are enumerable and classes are not.
    defineLazy(globalThis, { [name]: load }, { enumerable: /^[a-z]/.test(name) });
  }
  Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });
}
