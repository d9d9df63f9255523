// Many packages load this module only to learn that they are on the main thread, so the rest is lazy.
import { role } from '../../api/process/role.ts';
import { isMarkedAsUntransferable, markAsUntransferable } from '../../api/v8/untransferable.ts';
import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import { thisThread } from './this_thread.ts';

const ports = lazy(() => import('../../api/messaging/message_port.ts'));
const portFunctions = lazy(() => import('../../api/messaging/port_functions.ts'));
const broadcasts = lazy(() => import('../../api/messaging/broadcast_channel.ts'));
const lockManager = lazy(() => import('../../api/locks/lock_manager.ts'));
const workers = lazy(() => import('./worker.ts'));
const directMessages = lazy(() => import('./direct_messages.ts'));

function setEnvironmentData(key: unknown, value: unknown): void {
  if (value === undefined) thisThread.environmentData.delete(key);
  else thisThread.environmentData.set(key, value);
}

const eager = {
  isInternalThread: false,
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  markAsUntransferable,
  isMarkedAsUntransferable,
  setEnvironmentData,
  getEnvironmentData: (key: unknown) => thisThread.environmentData.get(key),
};

export default defineLazy(eager, {
  isMainThread: () => role.isMainThread,
  ...exportsOf(() => thisThread, 'threadId', 'threadName', 'workerData', 'resourceLimits'),
  parentPort: () => (thisThread.toWorkerObject ? ports().portOf(thisThread.toWorkerObject) : null),
  ...exportsOf(ports, 'MessagePort', 'MessageChannel'),
  ...exportsOf(portFunctions, 'markAsUncloneable', 'moveMessagePortToContext', 'receiveMessageOnPort'),
  ...exportsOf(broadcasts, 'BroadcastChannel'),
  ...exportsOf(lockManager, 'locks'),
  ...exportsOf(workers, 'Worker'),
  ...exportsOf(directMessages, 'postMessageToThread'),
});
