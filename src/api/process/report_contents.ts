// The sections of a diagnostic report, under the names that Node's readers of such reports expect.
import { loadBuiltin } from '../../engine/builtins.ts';
import { elapsedMs } from '../../engine/engine_binding.js';
import fs from '../fs/fs.public.ts';
import os from '../os/os.public.ts';
import { heapStatistics, spaceStatistics } from '../v8/heap_binding.js';
import { process } from './process_object.ts';
import { openHandles } from './resources.ts';
import { availableMemory, constrainedMemory, memoryUsage, resourceUsage } from './usage.ts';
import { glibcVersions, loadedLibraries } from './versions_binding.js';

export interface Occasion {
  event: string;
  trigger: string;
  filename: string | null;
  error: unknown;
}

interface Exclusions {
  excludeNetwork: boolean;
  excludeEnv: boolean;
}

/** A report is most wanted when things are broken, so what cannot be read is left out. */
function unlessItThrows<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function networkInterfaces(): object[] {
  return Object.entries(os.networkInterfaces()).flatMap(([name, addresses]) =>
    addresses.map((address) => ({ name, ...address, cidr: undefined })),
  );
}

function header({ event, trigger, filename }: Occasion, excludeNetwork: boolean): object {
  const [glibcVersionRuntime, glibcVersionCompiler] = glibcVersions();
  const now = new Date();
  return {
    reportVersion: 5,
    event,
    trigger,
    filename,
    dumpEventTime: now.toISOString().replace(/\.\d+/, ''),
    dumpEventTimeStamp: `${now.getTime()}`,
    processId: process.pid,
    threadId: (loadBuiltin('worker_threads') as { threadId: number }).threadId,
    cwd: unlessItThrows(() => process.cwd()),
    commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
    nodejsVersion: process.version,
    glibcVersionRuntime,
    glibcVersionCompiler,
    wordSize: 64,
    arch: process.arch,
    platform: process.platform,
    componentVersions: { ...process.versions },
    release: process.release,
    osName: os.type(),
    osRelease: os.release(),
    osVersion: os.version(),
    osMachine: os.machine(),
    cpus: (os.cpus() as { times: object }[]).map(({ times, ...cpu }) => ({ ...cpu, ...times })),
    networkInterfaces: excludeNetwork ? undefined : unlessItThrows(networkInterfaces),
    host: os.hostname(),
  };
}

function javascriptStack(error: unknown): object {
  const isObject = Object(error) === error;
  const text = unlessItThrows(() => String((isObject && (error as Error).stack) || error));
  const [message, ...frames] = (text ?? 'No stack.').split('\n');
  const names = (isObject && unlessItThrows(() => Object.keys(error as object))) || [];
  const textOf = (name: string) => unlessItThrows(() => String(Reflect.get(error as object, name)));
  return {
    message,
    stack: frames.map((frame) => frame.trim()),
    errorProperties: Object.fromEntries(names.map((name) => [name, textOf(name)])),
  };
}

function javascriptHeap(): object {
  const heap = Object.fromEntries(heapStatistics());
  const spaces = spaceStatistics().map(([name, figures]) => {
    const space = Object.fromEntries(figures);
    const { space_used_size: used, space_available_size: available } = space;
    const sizes = { memorySize: space.space_size, committedMemory: space.physical_space_size };
    return [name, { ...sizes, capacity: used + available, used, available }];
  });
  return {
    totalMemory: heap.total_heap_size,
    executableMemory: heap.total_heap_size_executable,
    totalCommittedMemory: heap.total_physical_size,
    availableMemory: heap.total_available_size,
    totalGlobalHandlesMemory: heap.total_global_handles_size,
    usedGlobalHandlesMemory: heap.used_global_handles_size,
    usedMemory: heap.used_heap_size,
    memoryLimit: heap.heap_size_limit,
    mallocedMemory: heap.malloced_memory,
    externalMemory: heap.external_memory,
    peakMallocedMemory: heap.peak_malloced_memory,
    nativeContextCount: heap.number_of_native_contexts,
    detachedContextCount: heap.number_of_detached_contexts,
    doesZapGarbage: heap.does_zap_garbage,
    heapSpaces: Object.fromEntries(spaces),
  };
}

function usage(): object {
  const used = resourceUsage();
  const percent = (microseconds: number) => microseconds / 10 / elapsedMs();
  return {
    free_memory: os.freemem(),
    total_memory: os.totalmem(),
    rss: memoryUsage.rss(),
    constrained_memory: constrainedMemory(),
    available_memory: availableMemory(),
    userCpuSeconds: used.userCPUTime / 1e6,
    kernelCpuSeconds: used.systemCPUTime / 1e6,
    cpuConsumptionPercent: percent(used.userCPUTime + used.systemCPUTime),
    userCpuConsumptionPercent: percent(used.userCPUTime),
    kernelCpuConsumptionPercent: percent(used.systemCPUTime),
    maxRss: used.maxRSS * 1024,
    pageFaults: { IORequired: used.majorPageFault, IONotRequired: used.minorPageFault },
    fsActivity: { reads: used.fsRead, writes: used.fsWrite },
  };
}

function handles(): object[] {
  return [...openHandles].flatMap((handle) => {
    const type = handle.resourceType?.replace(/(Server|Socket)?Wrap$/, '').toLowerCase();
    return type === undefined ? [] : { type, is_referenced: handle.hasRef(), details: handle.describe?.().join(' ') };
  });
}

/** By their labels in /proc/self/limits. */
const limitLabels = {
  core_file_size_blocks: 'core file size',
  data_seg_size_bytes: 'data size',
  file_size_blocks: 'file size',
  max_locked_memory_bytes: 'locked memory',
  max_memory_size_bytes: 'resident set',
  open_files: 'open files',
  stack_size_bytes: 'stack size',
  cpu_time_seconds: 'cpu time',
  max_user_processes: 'processes',
  virtual_memory_bytes: 'address space',
};

function userLimits(): object {
  const path = '/proc/self/limits';
  const lines = fs.existsSync(path) ? String(fs.readFileSync(path)).split('\n') : [];
  const rows = new Map(lines.map((line) => line.split(/ {2,}/)).map(([label, ...values]) => [label, values]));
  const limits = Object.entries(limitLabels).map(([name, label]) => {
    const [soft, hard] = rows.get(`Max ${label}`)?.map((text) => (/^\d+$/.test(text) ? Number(text) : text)) ?? [];
    return [name, { soft, hard }];
  });
  return Object.fromEntries(limits);
}

/** A member that is undefined is to be left out, as JSON does. */
export function composeReport(
  occasion: Occasion,
  { excludeNetwork, excludeEnv }: Exclusions,
): Record<string, object | undefined> {
  return {
    header: header(occasion, excludeNetwork),
    javascriptStack: javascriptStack(occasion.error),
    javascriptHeap: javascriptHeap(),
    resourceUsage: usage(),
    libuv: handles(),
    environmentVariables: excludeEnv ? undefined : { ...process.env },
    userLimits: userLimits(),
    sharedObjects: loadedLibraries(),
  };
}
