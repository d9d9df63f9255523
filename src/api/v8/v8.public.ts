import { codedError } from '../../engine/errors.ts';
import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import { unbuiltFunctions } from '../unbuilt/unbuilt_module.ts';
import * as heap from './heap_binding.js';

const serialization = lazy(() => import('./serialization.ts'));

function notBuildingSnapshot(): never {
  throw codedError(
    Error,
    'ERR_NOT_BUILDING_SNAPSHOT',
    'Operation cannot be invoked when not building startup snapshot',
  );
}

const unbuilt = `getHeapSnapshot writeHeapSnapshot setHeapSnapshotNearHeapLimit getCppHeapStatistics queryObjects
  takeCoverage stopCoverage GCProfiler startCpuProfile startHeapProfile`;

const v8 = {
  ...unbuiltFunctions('v8', unbuilt),
  cachedDataVersionTag: heap.cachedDataVersionTag,
  setFlagsFromString: heap.setFlagsFromString,
  isStringOneByteRepresentation: heap.isStringOneByteRepresentation,
  getHeapStatistics: () => Object.fromEntries(heap.heapStatistics()),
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
  ...exportsOf(
    lazy(() => import('./promise_hooks.ts')),
    'promiseHooks',
  ),
});
