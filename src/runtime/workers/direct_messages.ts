// postMessageToThread. Each thread listens in a group named after its id, and answers through a port
// that comes with the message; if the thread ends first, that port closes.
import { Link } from '../../api/messaging/link.ts';
import { joinGroup, openChannel, type PortHandle, sendToGroup } from '../../api/messaging/port_binding.js';
import { transferListOf } from '../../api/messaging/transfer_list.ts';
import { process } from '../../api/process/process.ts';
import { clearTimeout, setTimeout } from '../../api/timers/timeouts.ts';
import { planTransfers } from '../../api/v8/clone_protocol.ts';
import { codedError } from '../../engine/errors.ts';
import { validateNumber } from '../../engine/validate.ts';
import { thisThread } from './this_thread.ts';

const failures = {
  SAME_THREAD: 'Cannot sent a message to the same thread',
  FAILED: 'Cannot find the destination thread or listener',
  ERRORED: 'The destination thread threw an error while processing the message',
  TIMEOUT: 'Sending a message to another thread timed out',
};
type Outcome = keyof typeof failures | 'delivered';

const failure = (name: keyof typeof failures) => codedError(Error, `ERR_WORKER_MESSAGING_${name}`, failures[name]);
const addressOf = (threadId: unknown) => `thread ${String(threadId)}`;

/** Messages wait here from now on, even if the thread has yet to start. */
export const reserveAddress = (threadId: number): PortHandle => joinGroup(addressOf(threadId));

function handOver(value: unknown, source: number): Outcome {
  try {
    return process.emit('workerMessage', value, source) ? 'delivered' : 'FAILED';
  } catch {
    return 'ERRORED';
  }
}

let isListening = false;

export function listenForDirectMessages(reserved?: PortHandle): void {
  if (isListening) return;
  isListening = true;
  function message([value, source, replyTo]: [unknown, number, PortHandle]): void {
    const reply = new Link(replyTo, { message() {} });
    reply.send(handOver(value, source));
    reply.close();
  }
  new Link(reserved ?? reserveAddress(thisThread.threadId), { message }).setFlowing(true);
}

export async function postMessageToThread(
  threadId: number,
  value: unknown,
  transferList?: unknown,
  timeout?: number,
): Promise<void> {
  if (typeof transferList === 'number' && timeout === undefined) [transferList, timeout] = [undefined, transferList];
  if (timeout !== undefined) validateNumber(timeout, 'timeout', 0);
  if (threadId === thisThread.threadId) throw failure('SAME_THREAD');
  const transfers = planTransfers(transferListOf(transferList));
  const [near, far] = openChannel();
  sendToGroup(addressOf(threadId), [value, thisThread.threadId, far], transfers);
  const { promise, resolve } = Promise.withResolvers<Outcome>();
  const reply = new Link(near, { message: resolve, closed: () => resolve('FAILED') });
  reply.setFlowing(true).setReferenced(true);
  const timer = timeout === undefined ? undefined : setTimeout(() => resolve('TIMEOUT'), timeout);
  const outcome = await promise;
  clearTimeout(timer);
  reply.close();
  if (outcome !== 'delivered') throw failure(outcome);
}
