export { PerformanceEntry, PerformanceMeasure } from './entry.ts';
export { PerformanceResourceTiming } from './resource_timing.ts';
export { PerformanceObserver, PerformanceObserverEntryList } from './timeline.ts';
export { PerformanceMark } from './user_timing.ts';
