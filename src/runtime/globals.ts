// The global scope. Each name that a *.globals.ts file exports is loaded when first read.
import { enqueueMicrotask, loadLibraryModule } from '../engine/engine_binding.js';
import { defineLazy } from '../engine/lazy.ts';
import { globalModules } from '../engine/manifest.js';

const scope = globalThis;

function defineOnDemand(name: string, id: string): void {
  // As in Web IDL, functions and objects are enumerable and classes are not.
  const enumerable = /^[a-z]/.test(name);
  let value: unknown;
  // On the global object V8 never replaces a lazy property, and nothing else may while it is being read.
  function makePlain(): void {
    const now = Object.getOwnPropertyDescriptor(scope, name);
    if (now?.value === value && Reflect.deleteProperty(scope, name)) Reflect.defineProperty(scope, name, now as object);
  }
  function load(): unknown {
    if (value !== undefined) return value;
    value = (loadLibraryModule(id) as Record<string, unknown>)[name];
    enqueueMicrotask(makePlain);
    return value;
  }
  defineLazy(scope, { [name]: load }, { enumerable });
}

/** `core` holds the globals that are in the snapshot anyway. */
export function defineGlobals(core: { enumerable: object; hidden: object }): void {
  Object.assign(scope, core.enumerable);
  for (const [name, value] of Object.entries(core.hidden)) {
    Object.defineProperty(scope, name, { value, writable: true, configurable: true, enumerable: false });
  }
  for (const [name, id] of globalModules) if (!Object.hasOwn(scope, name)) defineOnDemand(name, id);
  Object.defineProperty(scope, Symbol.toStringTag, { value: 'global', configurable: true });
}
