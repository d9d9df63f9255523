// The `stdio` option, as one number for each of the child's descriptors.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { Handle } from '../net/handle.ts';

const inspection = lazy(() => import('../util/inspect.ts'));

// As in launch_child.h. Any other number is a descriptor to share.
export const IGNORE = -1;
export const PIPE = -2;

export interface StdioPlan {
  sources: number[];
  /** Where the message channel goes, or -1. */
  ipc: number;
  /** The sockets that the child shares. */
  lent: object[];
}

interface Shareable {
  fd?: unknown;
  handle?: unknown;
  _handle?: unknown;
}

export function expandStdio(stdio: unknown): unknown[] {
  if (Array.isArray(stdio)) return [...stdio];
  if (stdio === 'inherit') return [0, 1, 2];
  if (stdio === 'pipe' || stdio === 'ignore' || stdio === 'overlapped') return [stdio, stdio, stdio];
  throw invalidArgValue('stdio', stdio);
}

function descriptorOf(entry: unknown, plan: StdioPlan, isSync: boolean): number {
  const fd = typeof entry === 'number' ? entry : (entry as Shareable).fd;
  if (typeof fd === 'number' && !(entry instanceof Handle)) return fd < 0 ? IGNORE : fd | 0;
  const handle = [entry, (entry as Shareable).handle, (entry as Shareable)._handle].find(
    (held) => held instanceof Handle,
  );
  if (handle !== undefined && handle.fd >= 0) {
    plan.lent.push(entry as object);
    return handle.fd;
  }
  if (typeof entry !== 'string' && !ArrayBuffer.isView(entry)) throw invalidArgValue('stdio', entry);
  if (isSync) return PIPE;
  const message = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${inspection().inspect(entry)}`;
  throw codedError(TypeError, 'ERR_INVALID_SYNC_FORK_INPUT', message);
}

export function planStdio(stdio: unknown, isSync: boolean): StdioPlan {
  const entries = expandStdio(stdio || 'pipe');
  const plan: StdioPlan = { sources: [], ipc: -1, lent: [] };
  for (let place = 0; place < Math.max(entries.length, 3); place++) {
    const entry = entries[place] ?? (place < 3 ? 'pipe' : 'ignore');
    if (entry === 'ipc') {
      if (isSync) throw codedError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
      if (plan.ipc >= 0) throw codedError(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');
      plan.ipc = place;
    }
    if (entry === 'pipe' || entry === 'overlapped' || entry === 'ipc') plan.sources.push(PIPE);
    else if (entry === 'ignore') plan.sources.push(IGNORE);
    else plan.sources.push(entry === 'inherit' ? place : descriptorOf(entry, plan, isSync));
  }
  return plan;
}
