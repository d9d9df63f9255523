// Loads the tools that the command line asks for. A run without them loads nothing here.
import { readVariable } from '../api/process/env_binding.js';
import { lazy } from '../engine/lazy.ts';
import { hasFlag } from '../engine/options.ts';
import { emitWarning } from '../engine/warnings.ts';

const trace = lazy(() => import('../observe/trace/start.ts'));
const stalls = lazy(() => import('../observe/stalls/start.ts'));
const whyAlive = lazy(() => import('../observe/alive/start.ts'));
const cpu = lazy(() => import('../observe/profile/cpu.ts'));
const heap = lazy(() => import('../observe/profile/heap.ts'));
const traceExit = lazy(() => import('../observe/trace_exit.ts'));
const schedule = lazy(() => import('../observe/schedule/start.ts'));
const runScript = lazy(() => import('./run_script.ts'));
const watch = lazy(() => import('./watch.ts'));
const testRunner = lazy(() => import('../api/test/runner.ts'));
const explore = lazy(() => import('../observe/explore/start.ts'));
const reports = lazy(() => import('../api/process/report.ts'));

/** Starts what watches or steers the program, before any of it runs. */
export function startLoopTools(threadId = 0): void {
  if (hasFlag('--schedule') || hasFlag('--virtual-time')) schedule().start(threadId);
  if (hasFlag('--trace-loop')) trace().start();
  if (hasFlag('--stalls')) stalls().start();
  if (hasFlag('--why-alive')) whyAlive().start();
  if (hasFlag('--cpu-prof')) cpu().profileCpu();
  if (hasFlag('--heap-prof')) heap().profileHeap();
  if (hasFlag('--heapsnapshot-signal')) heap().snapshotOnSignal();
  if (hasFlag('--heapsnapshot-near-heap-limit')) heap().snapshotNearLimit();
  if (hasFlag('--trace-exit')) traceExit().start();
  if (['--report-on-signal', '--report-on-fatalerror', '--report-uncaught-exception'].some(hasFlag))
    reports().applyTriggers();
  if (threadId === 0 && readVariable('NODE_V8_COVERAGE'))
    emitWarning('rondo cannot collect V8 coverage, which NODE_V8_COVERAGE asks for');
  const watchList = readVariable('RONDO_WATCH_LIST');
  if (watchList !== undefined) watch().reportLoadedFiles(watchList);
}

/** What to run in place of the program, if an option has the program run in other processes. */
export function supervisor(): (() => void) | undefined {
  if (hasFlag('--run')) return runScript().start;
  const watches = hasFlag('--watch') || hasFlag('--watch-path');
  if (watches && readVariable('RONDO_WATCH_LIST') === undefined) return watch().start;
  if (hasFlag('--explore')) return explore().start;
  if (hasFlag('--test')) return testRunner().start;
  return undefined;
}
