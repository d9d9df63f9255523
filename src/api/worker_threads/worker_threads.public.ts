// rondo has no workers yet. Many packages load this module only to learn that they are on the main thread.
import { notBuilt } from '../../engine/errors.ts';

class Worker {
  constructor() {
    throw notBuilt('worker threads');
  }
}

const environmentData = new Map<unknown, unknown>();

function setEnvironmentData(key: unknown, value: unknown): void {
  if (value === undefined) environmentData.delete(key);
  else environmentData.set(key, value);
}

export default {
  isMainThread: true,
  isInternalThread: false,
  threadId: 0,
  threadName: '',
  parentPort: null,
  workerData: null,
  resourceLimits: {},
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  Worker,
  setEnvironmentData,
  getEnvironmentData: (key: unknown) => environmentData.get(key),
};
