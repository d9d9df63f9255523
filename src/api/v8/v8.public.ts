import { codedError, notBuilt } from '../../engine/errors.ts';
import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import { validateString } from '../../engine/validate.ts';
import { readVariable } from '../process/env_binding.js';
import { abortOnUncaught } from '../process/uncaught.ts';
import { unbuiltFunctions } from '../unbuilt/unbuilt_module.ts';
import * as heap from './heap_binding.js';

const promiseHooksModule = lazy(() => import('./promise_hooks.ts'));
const profiles = lazy(() => import('./profiles.ts'));
const heapProfile = lazy(() => import('./heap_profile.ts'));
const heapWatch = lazy(() => import('./heap_watch.ts'));
const serialization = lazy(() => import('./serialization.ts'));

function notBuildingSnapshot(): never {
  throw codedError(
    Error,
    'ERR_NOT_BUILDING_SNAPSHOT',
    'Operation cannot be invoked when not building startup snapshot',
  );
}

function setFlagsFromString(flags: string): void {
  validateString(flags, 'flags');
  // V8 would abort even when the program has a capture callback.
  const others = flags.replace(/--abort[-_]on[-_]uncaught[-_]exception/g, '');
  if (others !== flags) abortOnUncaught();
  heap.setFlagsFromString(others);
}

let firstStatistics: Record<string, number> | undefined;

function getHeapStatistics(): Record<string, number> {
  const statistics = { ...(firstStatistics ??= Object.fromEntries(heap.heapStatistics())) };
  const figures = heap.heapFigures();
  let next = 0;
  for (const name in statistics) if (next < figures.length) statistics[name] = figures[next++];
  return statistics;
}

/** As in Node, there is nothing to do unless coverage was asked for. */
function useCoverage(): void {
  if (readVariable('NODE_V8_COVERAGE')) throw notBuilt('NODE_V8_COVERAGE');
}

const v8 = {
  ...unbuiltFunctions('v8', 'getCppHeapStatistics setHeapProfileNearHeapLimit'),
  takeCoverage: useCoverage,
  stopCoverage: useCoverage,
  cachedDataVersionTag: heap.cachedDataVersionTag,
  setFlagsFromString,
  isStringOneByteRepresentation: heap.isStringOneByteRepresentation,
  getHeapStatistics,
  getHeapCodeStatistics: () => Object.fromEntries(heap.codeStatistics()),
  getHeapSpaceStatistics: () =>
    heap.spaceStatistics().map(([name, figures]) => ({ space_name: name, ...Object.fromEntries(figures) })),
  startupSnapshot: {
    isBuildingSnapshot: () => false,
    addSerializeCallback: notBuildingSnapshot,
    addDeserializeCallback: notBuildingSnapshot,
    setDeserializeMainFunction: notBuildingSnapshot,
  },
};

export default defineLazy(v8, {
  ...exportsOf(serialization, 'serialize', 'deserialize'),
  ...exportsOf(serialization, 'Serializer', 'Deserializer', 'DefaultSerializer', 'DefaultDeserializer'),
  ...exportsOf(heapProfile, 'startHeapProfile'),
  ...exportsOf(profiles, 'getHeapSnapshot', 'writeHeapSnapshot', 'startCpuProfile', 'setHeapSnapshotNearHeapLimit'),
  ...exportsOf(heapWatch, 'GCProfiler', 'queryObjects'),
  ...exportsOf(promiseHooksModule, 'promiseHooks'),
});
