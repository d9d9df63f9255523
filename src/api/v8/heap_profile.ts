// v8.startHeapProfile, in the format that Chrome's developer tools read.
import { codedError } from '../../engine/errors.ts';
import { validateBoolean, validateInt32, validateInteger, validateObject } from '../../engine/validate.ts';
import { startSampling, stopSampling } from './heap_profile_binding.js';

/** In the order of V8's SamplingFlags. */
const flagNames = ['forceGC', 'includeObjectsCollectedByMajorGC', 'includeObjectsCollectedByMinorGC'];

/** Throws for a bad one. */
export function samplingOptions(options: unknown = {}): [interval: number, depth: number, flags: number] {
  validateObject(options, 'options');
  const { sampleInterval = 512 * 1024, stackDepth = 16, ...switches } = options as Record<string, unknown>;
  validateInteger(sampleInterval, 'options.sampleInterval', 1);
  validateInt32(stackDepth, 'options.stackDepth', 0);
  let flags = 0;
  for (const [bit, name] of flagNames.entries()) {
    const { [name]: isSet = false } = switches;
    validateBoolean(isSet, `options.${name}`);
    if (isSet) flags |= 1 << bit;
  }
  return [sampleInterval, stackDepth, flags];
}

class SyncHeapProfileHandle {
  #isRunning = true;

  stop(): string | undefined {
    if (!this.#isRunning) return undefined;
    this.#isRunning = false;
    const [frames, samples] = stopSampling();
    const nodes: { children: object[] }[] = [];
    for (const [id, parent, selfSize, functionName, scriptId, url, lineNumber, columnNumber] of frames) {
      const node = { selfSize, id, callFrame: { functionName, scriptId, url, lineNumber, columnNumber }, children: [] };
      nodes[parent]?.children.push(node);
      nodes.push(node);
    }
    return JSON.stringify({
      samples: samples.map(([size, nodeId, ordinal]) => ({ size, nodeId, ordinal })),
      head: nodes[0],
    });
  }

  [Symbol.dispose](): void {
    this.stop();
  }
}

export function startHeapProfile(options?: unknown): SyncHeapProfileHandle {
  if (startSampling(...samplingOptions(options))) return new SyncHeapProfileHandle();
  throw codedError(Error, 'ERR_HEAP_PROFILE_HAVE_BEEN_STARTED', 'Heap profile has been started');
}
