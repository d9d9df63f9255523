// The three ways in which a program starts: from a file, from a string, or only to have its syntax checked.
import { lazy } from '../../engine/lazy.ts';
import { atExit } from '../../engine/lifecycle.ts';
import { hasFlag, optionValues } from '../../engine/options.ts';
import { readVariable } from '../process/env_binding.js';
import { Module } from './commonjs.ts';
import { hooksThreadUrl } from './interceptors.ts';
import { flushCodeCache, installImportHandlers } from './module_compiler_binding.js';

const dynamicImport = lazy(() => import('./esm_dynamic.ts'));
const importMeta = lazy(() => import('./import_meta.ts'));
const stringInput = lazy(() => import('./string_input.ts'));
const esEntry = lazy(() => import('./esm_entry.ts'));
const interactive = lazy(() => import('../repl/interactive.ts'));
const sourceMaps = lazy(() => import('./source_map_support.ts'));
const testRelay = lazy(() => import('../test/relay.ts'));
const registration = lazy(() => import('./register.ts'));
const freezing = lazy(() => import('../vm/frozen_intrinsics.ts'));
const hooksThread = lazy(() => import('./register_thread.ts'));

/** Enough for a process that only imports a few modules, as the test runner does. */
export function installLoaders(): void {
  installImportHandlers(
    (...request) => dynamicImport().importDynamically(...request),
    (meta, name, scriptId) => importMeta().initialiseMeta(meta, name, scriptId),
  );
  atExit(flushCodeCache);
  Module._initPaths();
  if (hasFlag('--enable-source-maps'))
    sourceMaps().setSourceMapsSupport(true, { nodeModules: true, generatedCode: true });
}

function runRequired(): void {
  const preloads = optionValues('--require');
  if (preloads.length > 0) Module._preloadModules(preloads);
}

/** --require and --loader. */
export function runPreloads(): void {
  runRequired();
  const loaders = optionValues('--experimental-loader');
  if (loaders.length > 0) registration().registerLoaders(loaders);
}

function prepare(): void {
  installLoaders();
  runPreloads();
  if (hasFlag('--frozen-intrinsics') && !hasFlag('--import')) freezing().freezeIntrinsics();
}

/** Runs process.argv[1]. */
export function runMain(): void {
  if (readVariable('RONDO_TEST_RELAY') !== undefined) testRelay().awaitTurn();
  prepare();
  Module.runMain();
}

/** Runs a worker's data: URL. */
export function runUrl(url: string): void {
  installLoaders();
  if (url === hooksThreadUrl) return hooksThread().serveHooks(runRequired);
  runPreloads();
  esEntry().runEntryUrl(url);
}

/** `name` is '[eval]', '[stdin]' or '[worker eval]'. */
export function runEval(source: string, { print, name }: { print: boolean; name: string }): void {
  prepare();
  stringInput().evaluateString(source, name, print);
}

/** `code` runs first, and what it declares stays. */
export function runRepl(code = ''): void {
  prepare();
  if (code !== '') stringInput().evaluateString(code, '[eval]', false);
  interactive().startInteractive();
}

/** Throws the syntax error, if there is one. */
export function checkSyntax(source: string, filename: string): void {
  prepare();
  stringInput().checkString(source, filename);
}
