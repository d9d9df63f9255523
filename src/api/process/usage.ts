// What the process has used of memory and processor.
import { invalidArgValue } from '../../engine/errors.ts';
import { validateNumber, validateObject } from '../../engine/validate.ts';
import * as binding from './system_binding.js';

export const { constrainedMemory, availableMemory } = binding;

export function memoryUsage(): Record<'rss' | 'heapTotal' | 'heapUsed' | 'external' | 'arrayBuffers', number> {
  const [heapTotal, heapUsed, external, arrayBuffers] = binding.heapBytes();
  return { rss: binding.residentBytes(), heapTotal, heapUsed, external, arrayBuffers };
}

memoryUsage.rss = binding.residentBytes;

type CpuUsage = Record<'user' | 'system', number>;

function cpuSince(previous: CpuUsage | undefined, thisThread: boolean): CpuUsage {
  const [user, system] = binding.resourceUsage(thisThread);
  if (!previous) return { user, system };
  validateObject(previous, 'prevValue');
  for (const key of ['user', 'system'] as const) {
    validateNumber(previous[key], `prevValue.${key}`);
    if (previous[key] >= 0 && previous[key] <= Number.MAX_SAFE_INTEGER) continue;
    throw invalidArgValue(`prevValue.${key}`, previous[key], undefined, RangeError);
  }
  return { user: user - previous.user, system: system - previous.system };
}

export const cpuUsage = (previous?: CpuUsage): CpuUsage => cpuSince(previous, false);
export const threadCpuUsage = (previous?: CpuUsage): CpuUsage => cpuSince(previous, true);

const resourceNames =
  `userCPUTime systemCPUTime maxRSS sharedMemorySize unsharedDataSize unsharedStackSize minorPageFault
  majorPageFault swappedOut fsRead fsWrite ipcSent ipcReceived signalsCount voluntaryContextSwitches
  involuntaryContextSwitches`.split(/\s+/);

export function resourceUsage(): Record<string, number> {
  return Object.fromEntries(binding.resourceUsage(false).map((value, index) => [resourceNames[index], value]));
}
