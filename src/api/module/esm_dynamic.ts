// import(), from any kind of code. Files are known by their names; code compiled by `vm` carries a symbol, which leads
// to its own importer.
import { lazy } from '../../engine/lazy.ts';
import { resolve } from '../path/posix.ts';
import { programUsesDiagnostics } from './builtin_modules.ts';
import { run } from './esm_evaluate.ts';
import { type EsModule, fetchModule, knownModule, sourceObjectOf } from './esm_graph.ts';
import { type Place, placeAt, placeOfFile } from './esm_resolve.ts';
import { interceptors } from './interceptors.ts';
import { workingDirectory } from './locations.ts';
import { type ImportAttributes, moduleNamespace } from './module_compiler_binding.js';

const vmImports = lazy(() => import('../vm/dynamic_import.ts'));
const builtins = lazy(() => import('./esm_builtins.ts'));
const tracing = lazy(() => import('./tracing.ts'));

// An import that has worked gives the same module ever after, even if its file is gone.
const imported = new Map<string, EsModule>();

function placeOfCode(name: unknown): Place {
  // An eval that a promise calls has no script behind it, or else one of the library's.
  if (typeof name !== 'string' || name.startsWith('node:')) return placeOfFile(workingDirectory());
  if (name[0] === '/') return placeOfFile(resolve(name));
  if (/^[a-z][a-z\d+.-]*:/i.test(name)) return knownModule(name) ?? placeAt(name);
  return placeOfFile(workingDirectory() + (name[0] === '[' ? name : ''));
}

function find(specifier: string, parent: Place, attributes: ImportAttributes | undefined): EsModule {
  if (interceptors.hasHooks) return fetchModule(specifier, parent, attributes);
  const key = `${parent.url}\0${attributes === undefined ? '' : JSON.stringify(attributes)}\0${specifier}`;
  let module = imported.get(key);
  if (module === undefined) {
    const declared = knownModule(parent.url)?.dependencies?.find(
      (dependency) => dependency.specifier === specifier && dependency.attributes?.type === attributes?.type,
    );
    module = declared?.module ?? fetchModule(specifier, parent, attributes);
    imported.set(key, module);
  }
  return module;
}

async function importFrom(
  specifier: string,
  parent: Place,
  attributes: ImportAttributes | undefined,
  isSource: boolean,
) {
  await undefined;
  const module = find(specifier, parent, attributes);
  if (isSource) return sourceObjectOf(module);
  if (module.format === 'builtin') builtins().revealExports(module.handle, specifier);
  await run(module);
  return moduleNamespace(module.handle);
}

/** `name` is the file name or URL of the code that asks. */
export async function importByName(
  name: unknown,
  specifier: string,
  attributes: ImportAttributes | undefined,
  isSource: boolean,
): Promise<unknown> {
  const parent = placeOfCode(name);
  const load = () => importFrom(specifier, parent, attributes, isSource);
  return await (programUsesDiagnostics() ? tracing().tracedImport(specifier, parent.url, load) : load());
}

export function importDynamically(
  importer: symbol | undefined,
  name: unknown,
  specifier: string,
  attributes: ImportAttributes | undefined,
  isSource: boolean,
  global: object | undefined,
): Promise<unknown> {
  if (importer === undefined && global === undefined) return importByName(name, specifier, attributes, isSource);
  return vmImports().importInVm(importer, global, { name, specifier, attributes, isSource });
}
