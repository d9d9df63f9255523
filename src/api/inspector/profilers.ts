// The Profiler and HeapProfiler domains, on the profilers of node:v8.
import { lazy } from '../../engine/lazy.ts';
import { StringDecoder } from '../string_decoder/string_decoder.ts';
import { heapSnapshotChunks, type Profiling, startProfiling, stopProfiling } from '../v8/profiles_binding.js';
import { collectGarbage } from './inspector_binding.js';
import { commandError, type Domain, invalidParameters, type Notify } from './protocol.ts';

const heapProfiles = lazy(() => import('../v8/heap_profile.ts'));

/** The garbage collector must not tear down a profile whose session was dropped. */
const running = new Set<Profiling>();

export function cpuProfiler(): Domain {
  let isEnabled = false;
  let intervalUs = 1000;
  let profiling: Profiling | undefined;

  function finish(started: Profiling): string {
    profiling = undefined;
    running.delete(started);
    return stopProfiling(started);
  }

  return {
    enable() {
      isEnabled = true;
    },
    disable() {
      isEnabled = false;
      if (profiling !== undefined) finish(profiling);
    },
    setSamplingInterval({ interval }) {
      if (typeof interval !== 'number' || interval !== (interval | 0) || interval < 0) throw invalidParameters();
      if (profiling !== undefined) throw commandError('Cannot change sampling interval when profiling.');
      intervalUs = interval || 1000;
    },
    start() {
      if (!isEnabled) throw commandError('Profiler is not enabled');
      running.add((profiling ??= startProfiling(intervalUs)));
    },
    stop() {
      if (profiling === undefined) throw commandError('No recording profiles found');
      return { profile: JSON.parse(finish(profiling)) };
    },
  };
}

export function heapProfiler(notify: Notify): Domain {
  let sampling: { stop(): string | undefined } | undefined;

  function finish(): string | undefined {
    const profile = sampling?.stop();
    sampling = undefined;
    return profile;
  }

  return {
    enable() {},
    disable: () => void finish(),
    collectGarbage,
    takeHeapSnapshot({ exposeInternals, captureNumericValue }) {
      const decoder = new StringDecoder('utf8');
      for (const bytes of heapSnapshotChunks(Boolean(exposeInternals), Boolean(captureNumericValue))) {
        notify('HeapProfiler.addHeapSnapshotChunk', { chunk: decoder.write(new Uint8Array(bytes)) });
      }
    },
    startSampling({ samplingInterval: sampleInterval = 32768, stackDepth = 128, ...kept }) {
      sampling ??= heapProfiles().startHeapProfile({ ...kept, sampleInterval, stackDepth });
    },
    stopSampling() {
      const profile = finish();
      if (profile === undefined) throw commandError('V8 sampling heap profiler was not started.');
      return { profile: JSON.parse(profile) };
    },
  };
}
