// A program that starts in the ES loader. It runs inside a promise job, which is why its own promise jobs come before
// its ticks, and it must settle before the loop runs dry.
import { throwSiteOf } from '../../engine/engine_binding.js';
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { onLoopDrained } from '../../engine/lifecycle.ts';
import { hasFlag, optionValues } from '../../engine/options.ts';
import { warnExperimental } from '../../engine/warnings.ts';
import { process } from '../process/process.ts';
import { handleUncaught } from '../process/uncaught.ts';
import { run } from './esm_evaluate.ts';
import { type EsModule, fetchModule, moduleAtPlace, moduleFromSource } from './esm_graph.ts';
import { type Place, placeAt, placeOfFile, resolveByDefault } from './esm_resolve.ts';
import { interceptors } from './interceptors.ts';
import { urlOfPath, workingDirectory } from './locations.ts';
import { setEntry } from './main_url.ts';
import { stalledAwaits } from './module_compiler_binding.js';
import { settings } from './settings.ts';

const hooked = lazy(() => import('./esm_hooks.ts'));
const freezing = lazy(() => import('../vm/frozen_intrinsics.ts'));

const UNSETTLED_AWAIT_EXIT_CODE = 13;

let awaited: EsModule | undefined;
let isSettled = false;
let importsAreDone = false;

function reportUnsettled(): void {
  if (isSettled || (process.exitCode ?? undefined) !== undefined) return;
  process.exitCode = UNSETTLED_AWAIT_EXIT_CODE;
  if (awaited === undefined || hasFlag('--no-warnings')) return;
  for (const site of stalledAwaits(awaited.handle)) {
    process.stderr.write(`Warning: Detected unsettled top-level await at ${site}\n\n\n`);
  }
}

async function start(entry: () => EsModule | Promise<EsModule> | undefined): Promise<void> {
  onLoopDrained(reportUnsettled);
  isSettled = false;
  await undefined;
  try {
    for (const specifier of importsAreDone ? [] : optionValues('--import')) {
      const parent = placeOfFile(workingDirectory());
      const { fetcher } = interceptors;
      awaited = fetcher ? await fetcher.fetch(specifier, parent) : fetchModule(specifier, parent);
      await run(awaited);
    }
    if (hasFlag('--frozen-intrinsics')) freezing().freezeIntrinsics();
    importsAreDone = true;
    awaited = undefined;
    const fetched = entry();
    awaited = fetched instanceof Promise ? await fetched : fetched;
    if (awaited !== undefined) await run(awaited);
    isSettled = true;
  } catch (error) {
    isSettled = true;
    handleUncaught(error, throwSiteOf(error), true);
  }
}

function noteEntry(module: EsModule): EsModule {
  setEntry(module.url);
  return module;
}

function fetchEntry(specifier: string): EsModule | Promise<EsModule> {
  if (hasFlag('--input-type')) {
    const message = '--input-type can only be used with string input via --eval, --print, or STDIN';
    throw codedError(Error, 'ERR_INPUT_TYPE_NOT_ALLOWED', message);
  }
  const options = { preserveSymlinks: settings().preserveSymlinksMain };
  if (interceptors.fetcher) return interceptors.fetcher.fetch(specifier, undefined, undefined, options).then(noteEntry);
  const { place, attributes, format } = !interceptors.hasHooks
    ? {
        place: resolveByDefault(specifier, placeOfFile(workingDirectory()), options),
        attributes: undefined,
        format: null,
      }
    : hooked().resolveThroughHooks(specifier, undefined, undefined, options);
  return noteEntry(moduleAtPlace(place, attributes, format));
}

export function runEntryFile(path: string): void {
  void start(() => fetchEntry(urlOfPath(path)));
}

export function runEntryUrl(url: string): void {
  if (hasFlag('--entry-url')) warnExperimental('--entry-url');
  void start(() => fetchEntry(/^[a-z][a-z\d+.-]*:|^\//i.test(url) ? url : `./${url}`));
}

export function runEntrySource(source: string, where: string | Place): void {
  const place = typeof where === 'string' ? placeAt(where) : where;
  setEntry(place.url);
  void start(() => moduleFromSource(place, source));
}

export function runAfterImports(script: () => void): void {
  void start(() => void script());
}
