// import() in code that `vm` compiled. The code carries a symbol, and its importer lasts as long as that symbol does.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { hasFlag } from '../../engine/options.ts';
import { warnExperimental } from '../../engine/warnings.ts';
import type { ImportAttributes } from '../module/module_compiler_binding.js';

const mainLoader = lazy(() => import('../module/esm_dynamic.ts'));
const modules = lazy(() => import('./module.ts'));

export const USE_MAIN_CONTEXT_DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');
// Code without a callback shares its symbol, which lets V8 reuse what it compiled from the same source.
const NO_CALLBACK = Symbol('no import callback');

type ImportCallback = (specifier: string, referrer: unknown, attributes: ImportAttributes, phase: string) => unknown;
export type ImportOption = ImportCallback | typeof USE_MAIN_CONTEXT_DEFAULT_LOADER | undefined;

interface Importer {
  option: ImportOption;
  referrer: unknown;
}

const importers = new WeakMap<symbol | object, Importer>([
  [USE_MAIN_CONTEXT_DEFAULT_LOADER, { option: USE_MAIN_CONTEXT_DEFAULT_LOADER, referrer: undefined }],
]);

export function checkImportOption(option: unknown): ImportOption {
  if (option === undefined || option === USE_MAIN_CONTEXT_DEFAULT_LOADER || typeof option === 'function') {
    return option as ImportOption;
  }
  throw invalidArgType('options.importModuleDynamically', 'function', option);
}

export function importerSymbolFor(option: ImportOption): symbol {
  return typeof option === 'function' ? Symbol('importer') : (option ?? NO_CALLBACK);
}

/** `symbol` must be one that only the referrer's code carries. */
export function setImporter(symbol: symbol, option: ImportOption, referrer: unknown): void {
  if (symbol !== NO_CALLBACK && symbol !== USE_MAIN_CONTEXT_DEFAULT_LOADER) importers.set(symbol, { option, referrer });
}

/** For an import() that no script is behind, such as one in an eval that a promise called. */
export function setContextImporter(global: object, option: ImportOption, referrer: unknown): void {
  if (option !== undefined) importers.set(global, { option, referrer });
}

interface ImportRequest {
  name: unknown;
  specifier: string;
  attributes: ImportAttributes | undefined;
  isSource: boolean;
}

export async function importInVm(symbol: symbol | undefined, global: object | undefined, request: ImportRequest) {
  const { name, specifier, attributes, isSource } = request;
  const { option, referrer } = importers.get(symbol ?? (global as object)) ?? {};
  if (option === USE_MAIN_CONTEXT_DEFAULT_LOADER) {
    warnExperimental('vm.USE_MAIN_CONTEXT_DEFAULT_LOADER');
    return await mainLoader().importByName(name, specifier, attributes, isSource);
  }
  if (option === undefined) {
    throw codedError(
      TypeError,
      'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING',
      'A dynamic import callback was not specified.',
    );
  }
  if (!hasFlag('--experimental-vm-modules')) {
    const message = 'A dynamic import callback was invoked without --experimental-vm-modules';
    throw codedError(TypeError, 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG', message);
  }
  const phase = isSource ? 'source' : 'evaluation';
  return modules().namespaceOfImported(
    await option(specifier, referrer, attributes ?? Object.create(null), phase),
    isSource,
  );
}
