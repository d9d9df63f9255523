// Heap snapshots and CPU profiles.
import { loadBuiltin } from '../../engine/builtins.ts';
import { lazy } from '../../engine/lazy.ts';
import { optionValue } from '../../engine/options.ts';
import { validateObject, validateUint32 } from '../../engine/validate.ts';
import { FastBuffer } from '../buffer/buffer.ts';
import { toPath } from '../fs/arguments.ts';
import { resolve } from '../path/posix.ts';
import { processId } from '../process/process_binding.js';
import * as native from './profiles_binding.js';

const readables = lazy(() => import('../stream/readable.ts'));

interface SnapshotOptions {
  exposeInternals?: boolean;
  exposeNumericValues?: boolean;
}

export const defaultIntervalUs = 1000;
let filesNamed = 0;

const threadName = () => `${processId()}.${(loadBuiltin('worker_threads') as { threadId: number }).threadId}`;

/** As Node names them: CPU.20270102.091500.PID.THREAD.001.cpuprofile, in local time. */
export function diagnosticFileName(prefix: string, extension: string): string {
  const now = new Date();
  const digits = (...parts: number[]) => parts.map((part) => `${part}`.padStart(2, '0')).join('');
  const day = digits(now.getFullYear(), now.getMonth() + 1, now.getDate());
  const time = digits(now.getHours(), now.getMinutes(), now.getSeconds());
  return [prefix, day, time, threadName(), `${++filesNamed}`.padStart(3, '0'), extension].join('.');
}

export function exposures(options: SnapshotOptions = {}): [internals: boolean, numbers: boolean] {
  validateObject(options, 'options');
  return [Boolean(options.exposeInternals), Boolean(options.exposeNumericValues)];
}

export function streamOfChunks(chunks: ArrayBuffer[]): object {
  chunks.reverse();
  const stream = new (readables().Readable)({
    read: () => void stream.push(chunks.length > 0 ? new FastBuffer(chunks.pop() as ArrayBuffer) : null),
  });
  return stream;
}

export function getHeapSnapshot(options?: SnapshotOptions): object {
  return streamOfChunks(native.heapSnapshotChunks(...exposures(options)));
}

export function writeHeapSnapshot(filename?: unknown, options?: SnapshotOptions): string {
  const path = filename === undefined ? diagnosticFileName('Heap', 'heapsnapshot') : toPath(filename);
  native.writeHeapSnapshot(path, ...exposures(options));
  return path.toString();
}

export function setHeapSnapshotNearHeapLimit(limit: unknown): void {
  validateUint32(limit, 'limit', 1);
  native.snapshotNearHeapLimit(limit, resolve(optionValue('--diagnostic-dir') ?? '', 'Heap'), threadName());
}

/** A profile that is dropped unstopped must not be torn down by the garbage collector, which it watches. */
const unstopped = new Set<native.Profiling>();

class SyncCPUProfileHandle {
  readonly #profiling = native.startProfiling(defaultIntervalUs);

  constructor() {
    unstopped.add(this.#profiling);
  }

  stop(): string | undefined {
    return unstopped.delete(this.#profiling) ? native.stopProfiling(this.#profiling) : undefined;
  }

  [Symbol.dispose](): void {
    this.stop();
  }
}

export function startCpuProfile(): SyncCPUProfileHandle {
  return new SyncCPUProfileHandle();
}
