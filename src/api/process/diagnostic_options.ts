// Options that have the process leave evidence about itself: reports, heap snapshots and profiles, and who exited.
import { lazy } from '../../engine/lazy.ts';
import { atExit } from '../../engine/lifecycle.ts';
import { hasFlag, optionValue } from '../../engine/options.ts';
import fs from '../fs/fs.public.ts';
import { dirname, resolve } from '../path/posix.ts';
import { process } from './process_object.ts';
import { writeRawStderr } from './raw_stderr.ts';

const reports = lazy(() => import('./report.ts'));
const profiles = lazy(() => import('../v8/profiles.ts'));
const heapProfiles = lazy(() => import('../v8/heap_profile.ts'));

function pathFor(extension: string, directory?: string, name?: string): string {
  const file = name ?? profiles().diagnosticFileName('Heap', extension);
  const path = resolve(directory ?? optionValue('--diagnostic-dir') ?? '', file);
  fs.mkdirSync(dirname(path), { recursive: true });
  return path;
}

function profileHeap(): void {
  const path = pathFor('heapprofile', optionValue('--heap-prof-dir'), optionValue('--heap-prof-name'));
  const sampleInterval = Number(optionValue('--heap-prof-interval')) || undefined;
  const profile = heapProfiles().startHeapProfile({ sampleInterval });
  atExit(() => {
    const text = profile.stop();
    if (text !== undefined) fs.writeFileSync(path, text);
  });
}

function traceExit(): void {
  const { reallyExit } = process;
  process.reallyExit = function traced(code) {
    const trace = { stack: '' };
    Error.captureStackTrace(trace, traced);
    const frames = String(trace.stack).replace(/^.*/, '');
    writeRawStderr(`(node:${process.pid}) WARNING: Exited the environment with code ${code}${frames}\n`);
    return reallyExit(code);
  };
}

export function start(): void {
  if (hasFlag('--report-on-signal') || hasFlag('--report-uncaught-exception')) reports().applyTriggers();
  if (hasFlag('--heap-prof')) profileHeap();
  if (hasFlag('--trace-exit')) traceExit();
  const signal = optionValue('--heapsnapshot-signal');
  if (signal !== undefined) process.on(signal, () => profiles().writeHeapSnapshot(pathFor('heapsnapshot')));
}
