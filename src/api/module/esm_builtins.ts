// Builtins as ES modules: the exports object as the default, and each of its keys by name.
import { requireBuiltin } from './builtin_modules.ts';
import { createSyntheticModule, type ModuleHandle, setExport } from './module_compiler_binding.js';

const synchronisers: (() => void)[] = [];

export function builtinFacade(url: string): ModuleHandle {
  const exports = requireBuiltin(url) as Record<string, unknown>;
  const names = Object.keys(exports).filter((name) => name !== 'default');
  const synchronise = () => {
    for (const name of names) setExport(handle, name, Object.hasOwn(exports, name) ? exports[name] : undefined);
  };
  const handle = createSyntheticModule(url, [...names, 'default'], () => {
    setExport(handle, 'default', exports);
    synchronise();
    synchronisers.push(synchronise);
  });
  return handle;
}

export function syncBuiltinESMExports(): void {
  for (const synchronise of synchronisers) synchronise();
}
