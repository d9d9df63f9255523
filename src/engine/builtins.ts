// The modules that a program can ask for by name: the default export of each NAME.public.ts.
import { loadLibraryModule } from './engine_binding.js';
import { publicModules } from './manifest.js';

/** Without the `node:` prefix, sorted. */
export const builtinNames: readonly string[] = [...publicModules.keys()];

export function isBuiltinName(name: string): boolean {
  return publicModules.has(name);
}

/** Undefined if there is no such builtin. */
export function loadBuiltin(name: string): unknown {
  const id = publicModules.get(name);
  return id === undefined ? undefined : (loadLibraryModule(id) as { default: unknown }).default;
}
