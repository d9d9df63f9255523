// Which thread this is, and what it was given. A worker fills it in before its program starts.
import type { PortHandle } from '../../api/messaging/port_binding.js';

export const thisThread = {
  threadId: 0,
  threadName: '',
  workerData: null as unknown,
  /** Becomes parentPort when that is first read. */
  toWorkerObject: undefined as PortHandle | undefined,
  resourceLimits: {},
  environmentData: new Map<unknown, unknown>(),
};
