import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import { Performance, performance } from './performance.ts';

const timeline = lazy(() => import('./timeline.globals.ts'));
const histograms = lazy(() => import('./histogram.ts'));
const windows = lazy(() => import('./sliding_window.ts'));
const loopTiming = lazy(() => import('./loop_timing.ts'));
const functionTiming = lazy(() => import('./timerify.ts'));

// V8's GCType and GCCallbackFlags.
const constants = {
  NODE_PERFORMANCE_GC_MAJOR: 4,
  NODE_PERFORMANCE_GC_MINOR: 1,
  NODE_PERFORMANCE_GC_MINOR_MARK_SWEEP: 2,
  NODE_PERFORMANCE_GC_INCREMENTAL: 8,
  NODE_PERFORMANCE_GC_WEAKCB: 16,
  NODE_PERFORMANCE_GC_FLAGS_NO: 0,
  NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
  NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
  NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
  NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
  NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
  NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
};

export default defineLazy(
  { Performance, performance, constants },
  {
    ...exportsOf(timeline, 'PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure', 'PerformanceResourceTiming'),
    ...exportsOf(timeline, 'PerformanceObserver', 'PerformanceObserverEntryList'),
    ...exportsOf(histograms, 'createHistogram', 'monitorEventLoopDelay'),
    ...exportsOf(windows, 'createSlidingWindowHistogram'),
    ...exportsOf(loopTiming, 'eventLoopUtilization'),
    ...exportsOf(functionTiming, 'timerify'),
  },
);
