// Builtins as ES modules: the exports object as the default, and each of its keys by name. Many of those keys load more
// of the library when read, so such an export is set only once some module can see it.
import { requireBuiltin } from './builtin_modules.ts';
import {
  createSyntheticModule,
  evaluate,
  hasGetter,
  instantiate,
  type ModuleHandle,
  setExport,
} from './module_compiler_binding.js';

class Facade {
  readonly handle: ModuleHandle;
  readonly #exports: Record<string, unknown>;
  readonly #names: string[];
  readonly #unset = new Set<string>();

  constructor(url: string) {
    this.#exports = requireBuiltin(url) as Record<string, unknown>;
    this.#names = Object.keys(this.#exports).filter((name) => name !== 'default');
    this.handle = createSyntheticModule(url, [...this.#names, 'default'], () => {});
    instantiate(this.handle);
    void evaluate(this.handle);
    setExport(this.handle, 'default', this.#exports);
    for (const name of this.#names) {
      if (hasGetter(this.#exports, name)) this.#unset.add(name);
      else this.#copy(name);
    }
  }

  #copy(name: string): void {
    setExport(this.handle, name, Object.hasOwn(this.#exports, name) ? this.#exports[name] : undefined);
  }

  reveal(names: Iterable<string> = this.#unset): void {
    for (const name of names) if (this.#unset.delete(name)) this.#copy(name);
  }

  synchronise(): void {
    for (const name of this.#names) if (!this.#unset.has(name)) this.#copy(name);
  }
}

const facades = new Map<ModuleHandle, Facade>();

export function builtinFacade(url: string): ModuleHandle {
  const facade = new Facade(url);
  facades.set(facade.handle, facade);
  return facade.handle;
}

// Both look back from a specifier's opening quote.
const afterPlainClause = /(?<=\b(?:import|export) *(?:[\w$]+ *,? *)?(?:\{([\w$\s,]*)\} *)?from *)/y;
const afterOtherClause = /(?<=(?:from|[\n\r\u2028\u2029/])\s*)/y;

/**
 * The names that a source takes from a specifier, or more. V8 does not tell, so this reads the usual ways of writing
 * an import, and answers undefined (all names) for a namespace or for anything it is unsure of.
 */
function namesTaken(source: string, specifier: string): string[] | undefined {
  let names: string[] | undefined;
  for (const quoted of [`'${specifier}'`, `"${specifier}"`]) {
    for (let at = source.indexOf(quoted); at !== -1; at = source.indexOf(quoted, at + 1)) {
      afterPlainClause.lastIndex = afterOtherClause.lastIndex = at;
      const clause = afterPlainClause.exec(source);
      if (clause !== null) names = [...(names ?? []), ...(clause[1]?.split(/[\s,]+/) ?? [])];
      else if (afterOtherClause.test(source)) return undefined;
    }
  }
  return names;
}

/** Sets the exports that an importer can see. Without its source, that is all of them. */
export function revealExports(builtin: ModuleHandle, specifier: string, importerSource?: string): void {
  facades.get(builtin)?.reveal(importerSource === undefined ? undefined : namesTaken(importerSource, specifier));
}

export function syncBuiltinESMExports(): void {
  for (const facade of facades.values()) facade.synchronise();
}
