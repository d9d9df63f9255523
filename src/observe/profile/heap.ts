// --heap-prof, --heapsnapshot-signal and --heapsnapshot-near-heap-limit.
import fs from '../../api/fs/fs.public.ts';
import { signals } from '../../api/os/constants.ts';
import { resolve } from '../../api/path/posix.ts';
import { process } from '../../api/process/process_object.ts';
import { role } from '../../api/process/role.ts';
import { startHeapProfile } from '../../api/v8/heap_profile.ts';
import { diagnosticFileName, setHeapSnapshotNearHeapLimit, writeHeapSnapshot } from '../../api/v8/profiles.ts';
import { atExit } from '../../engine/lifecycle.ts';
import { optionValue } from '../../engine/options.ts';
import { writeStderr } from '../observe_binding.js';
import { refuse, wholeNumberOption } from '../option_values.ts';
import { outputPath } from './output_path.ts';

/** A file that cannot be written must not end the program, or change its exit code. */
function tryToWrite(what: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    writeStderr(`rondo: could not write the ${what}: ${(error as Error).message}\n`);
  }
}

export function profileHeap(): void {
  const sampleInterval = wholeNumberOption('--heap-prof-interval', 'bytes', 1);
  const path = outputPath('--heap-prof', 'Heap', 'heapprofile');
  const profile = startHeapProfile({ sampleInterval, stackDepth: 128 });
  atExit(() => tryToWrite('heap profile', () => fs.writeFileSync(path, profile.stop() as string)));
}

export function snapshotOnSignal(): void {
  const signal = optionValue('--heapsnapshot-signal') as string;
  if (signals[signal] === undefined) refuse(`--heapsnapshot-signal takes a signal's name, not '${signal}'`);
  if (!role.isMainThread) return;
  const folder = resolve(optionValue('--diagnostic-dir') ?? '');
  const write = () => writeHeapSnapshot(resolve(folder, diagnosticFileName('Heap', 'heapsnapshot')));
  process.on(signal, () => tryToWrite('heap snapshot', write));
}

export function snapshotNearLimit(): void {
  const count = wholeNumberOption('--heapsnapshot-near-heap-limit', 'snapshots', 0);
  if (count) setHeapSnapshotNearHeapLimit(count);
}
