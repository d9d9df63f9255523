// require() of an ES module, which works when nothing in its graph awaits at the top level.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { process } from '../process/process.ts';
import { forget, isMainModule } from './commonjs_load.ts';
import { type EsModule, link, moduleFromSource, walkGraph } from './esm_graph.ts';
import { placeAt, placeOfFile } from './esm_resolve.ts';
import { detectedModules, warnOfTypelessPackage } from './esm_source.ts';
import { interceptors } from './interceptors.ts';
import { type CommonJsModule, defineField, Module, parentOf } from './module.ts';
import {
  compileEsModule,
  evaluate,
  instantiate,
  isGraphAsync,
  moduleError,
  moduleNamespace,
  moduleStatus,
  type Namespace,
  setDependencies,
} from './module_compiler_binding.js';
import { ERRORED, EVALUATED, EVALUATING } from './module_status.ts';
import { settings } from './settings.ts';

const esEntry = lazy(() => import('./esm_entry.ts'));
const hooked = lazy(() => import('./commonjs_hooks.ts'));
const messages = lazy(() => import('./esm_errors.ts'));

function cycleError(what: string, from: string | null | undefined): Error {
  return codedError(Error, 'ERR_REQUIRE_CYCLE_MODULE', `Cannot ${what} in a cycle.${from ? ` (from ${from})` : ''}`);
}

/** ES modules cannot see a half-made module as CommonJS can, so a cycle through require() is refused. */
function refuseCycles(root: EsModule): void {
  walkGraph(root, (importer) => {
    if (moduleStatus(importer.handle) >= EVALUATED) return false;
    for (const { specifier, module } of importer.dependencies ?? []) {
      const from = importer.path ?? importer.url;
      if (moduleStatus(module.handle) === EVALUATING) throw cycleError(`import Module ${specifier}`, from);
      if (module.format === 'commonjs' && Module._cache[module.path ?? module.url]?.loaded === false) {
        throw cycleError(`import CommonJS Module ${specifier}`, from);
      }
    }
    return true;
  });
}

const flaggedNamespaces = new WeakMap<EsModule, Namespace>();

/** Code transpiled to CommonJS finds a default export only beside __esModule. The bindings stay live. */
function withEsModuleFlag(module: EsModule): Namespace {
  let namespace = flaggedNamespaces.get(module);
  if (namespace === undefined) {
    const facade = compileEsModule(
      "export * from 'm'; export { default } from 'm'; export const __esModule = true;",
      '',
    );
    setDependencies(facade, [module.handle]);
    instantiate(facade);
    void evaluate(facade);
    namespace = moduleNamespace(facade);
    flaggedNamespaces.set(module, namespace);
  }
  return namespace;
}

function evaluateNow(module: EsModule, requirer: CommonJsModule, filename: string): unknown {
  const parent = parentOf(requirer);
  if (moduleStatus(module.handle) === EVALUATING) throw cycleError(`require() ES Module ${filename}`, parent?.filename);
  link(module);
  if (isGraphAsync(module.handle)) throw messages().requiredAsyncModule(module, parent);
  refuseCycles(module);
  // The error is thrown below, so the promise must not be reported as well.
  evaluate(module.handle).catch(() => {});
  if (moduleStatus(module.handle) === ERRORED) {
    const error = moduleError(module.handle);
    if (error instanceof ReferenceError) messages().explainMissingGlobal(error, module);
    throw error;
  }
  const namespace = moduleNamespace(module.handle);
  if ('module.exports' in namespace) return namespace['module.exports'];
  return 'default' in namespace && !('__esModule' in namespace) ? withEsModuleFlag(module) : namespace;
}

export function mayLoadDetected(module: CommonJsModule): boolean {
  return settings().requiresEsModules || isMainModule(module);
}

export function loadAsEsModule(module: CommonJsModule, source: string, filename: string, how?: 'detected'): void {
  const url = interceptors.hasHooks ? hooked().urlOfModule(module) : undefined;
  const place = url === undefined ? placeOfFile(filename) : placeAt(url);
  if (how === 'detected') detectedModules.add(place.url);
  if (isMainModule(module)) {
    if (how === 'detected') warnOfTypelessPackage(place);
    forget(module, filename);
    Object.assign(process, { mainModule: undefined });
    esEntry().runEntrySource(source, place);
    return;
  }
  if (!settings().requiresEsModules) throw messages().requireOfEsModuleIsOff(filename, source, parentOf(module));
  // Out of the cache while it runs, so that requiring it again is seen as a cycle rather than given an empty object.
  const wasCached = Module._cache[filename] === module;
  if (wasCached) delete Module._cache[filename];
  defineField(module, 'exports', evaluateNow(moduleFromSource(place, source), module, filename));
  if (wasCached) Module._cache[filename] = module;
}
