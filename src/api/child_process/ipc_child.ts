// A forked child's end of the channel.
import { lazy } from '../../engine/lazy.ts';
import { process } from '../process/process.ts';
import { openChannel } from './ipc_channel.ts';

const clusterWorker = lazy(() => import('../cluster/worker_side.ts'));

/** The process's own children must not inherit it. */
function takeVariable(name: string): string | undefined {
  const value = process.env[name];
  delete process.env[name];
  return value;
}

export function connectToParent(): void {
  const fd = Number(takeVariable('NODE_CHANNEL_FD'));
  const mode = takeVariable('NODE_CHANNEL_SERIALIZATION_MODE') ?? 'json';
  if (!Number.isInteger(fd) || fd < 0) return;
  const { channel } = openChannel(process, fd, mode);

  // The channel keeps the child alive only while it listens for something that the channel can bring.
  const isFromChannel = (event: unknown): boolean => event === 'message' || event === 'disconnect';
  channel?.refCounted();
  channel?.unrefCounted();
  process.on('newListener', (event: unknown) => isFromChannel(event) && channel?.refCounted());
  process.on('removeListener', (event: unknown) => isFromChannel(event) && channel?.unrefCounted());

  const workerId = takeVariable('NODE_UNIQUE_ID');
  if (workerId !== undefined) clusterWorker().becomeWorker(Number(workerId));
}
