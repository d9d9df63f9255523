// WebAssembly as an ES module. A synthetic module cannot import, so a small generated one imports what the binary
// needs, instantiates it, and exports what it exports.
import { warnExperimental } from '../../engine/warnings.ts';
import { EsModule } from './esm_graph.ts';
import type { Place } from './esm_resolve.ts';
import type { Source } from './esm_source.ts';
import { initialiseMetaWith } from './import_meta.ts';
import { compileEsModule, moduleNamespace, type Namespace, scriptId } from './module_compiler_binding.js';

interface Descriptor {
  module: string;
  name: string;
  kind: string;
}
type Exports = Record<string, unknown>;

declare const WebAssembly: {
  Module: {
    new (bytes: Source, options: object): object;
    imports(module: object): Descriptor[];
    exports(module: object): Descriptor[];
  };
  Instance: new (module: object, imports: object) => { exports: Exports };
  Global: abstract new () => { value: unknown };
  LinkError: new (message: string) => Error;
};

// One WebAssembly module imports another's globals themselves, where JavaScript gets their values.
const rawExports = new WeakMap<Namespace, Exports>();
const initialisers = new WeakMap<EsModule, (meta: object) => void>();

function compile(bytes: Source, location: string): object {
  try {
    return new WebAssembly.Module(bytes, {
      builtins: ['js-string'],
      importedStringConstants: 'wasm:js/string-constants',
    });
  } catch (error) {
    (error as Error).message = `${location}: ${(error as Error).message}`;
    throw error;
  }
}

function refuseReservedNames(imports: Descriptor[], exports: Descriptor[], url: string): void {
  const refuse = (what: string, name: string) => {
    throw new WebAssembly.LinkError(`Invalid Wasm ${what} "${name}" in ${url}`);
  };
  const reserved = /^wasm(?:-js)?:/;
  for (const { module, name } of imports) {
    if (module.startsWith('wasm-js:')) refuse('import', module);
    if (reserved.test(name)) refuse('import name', name);
  }
  for (const { name } of exports) if (reserved.test(name)) refuse('export name', name);
}

/** A v128 global has no value in JavaScript. */
function exportedValue(value: unknown): unknown {
  try {
    return value instanceof WebAssembly.Global ? value.value : value;
  } catch {
    return undefined;
  }
}

function facadeSource(specifiers: string[], imports: Descriptor[], exports: Descriptor[]): string {
  const quote = JSON.stringify;
  return [
    ...specifiers.map((specifier, i) => `import * as from${i} from ${quote(specifier)};`),
    // Named as well, so that a missing one fails when the graph is linked.
    ...imports.map(({ module, name }, i) => `import { ${quote(name)} as needed${i} } from ${quote(module)};`),
    `const values = import.meta.instantiate([${specifiers.map((_, i) => `from${i}`).join()}]);`,
    ...exports.map(({ name }, i) => `const value${i} = values[${i}]; export { value${i} as ${quote(name)} };`),
  ].join('\n');
}

export function wasmModule(place: Place, bytes: Source): EsModule {
  const compiled = compile(bytes, place.path ?? place.url);
  const imports = WebAssembly.Module.imports(compiled);
  const exports = WebAssembly.Module.exports(compiled);
  refuseReservedNames(imports, exports, place.url);
  const specifiers = [...new Set(imports.map(({ module }) => module))];
  const module = new EsModule(place, 'wasm', compileEsModule(facadeSource(specifiers, imports, exports), place.url));
  module.sourceObject = compiled;

  function instantiate(namespaces: Namespace[]): unknown[] {
    warnExperimental('Importing WebAssembly module instances');
    const given = namespaces.map((namespace, i) => [specifiers[i], rawExports.get(namespace) ?? namespace]);
    const instance = new WebAssembly.Instance(compiled, Object.fromEntries(given));
    rawExports.set(moduleNamespace(module.handle), instance.exports);
    return exports.map(({ name }) => exportedValue(instance.exports[name]));
  }
  const initialise = (meta: object) => void Object.assign(meta, { instantiate });
  initialisers.set(module, initialise);
  initialiseMetaWith(scriptId(module.handle), initialise);
  return module;
}
