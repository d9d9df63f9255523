// process.nextTick. Ticks wait in a ring of plain slots, so queueing one makes no object.
import {
  captureTicket,
  currentContext,
  enterTicket,
  finishTicket,
  setContext,
  type Ticket,
  tracksSmallJobs,
} from './async_context.ts';
import { backlog, ticksWait } from './backlog.ts';
import { invalidArgType } from './errors.ts';

type Callback = (...args: unknown[]) => void;

// A tick takes four slots: its callback, its ticket, its number of arguments, and the argument or their array.
const slotsPerTick = 4;
const smallRing = 256 * slotsPerTick;
const { apply } = Reflect;

// The usual tick is alone and has no arguments. It waits in `lone`, ahead of the ring.
// These are fields because V8 reads one faster than a module's variable, which it must check is initialised.
const queue = {
  lone: seat(undefined, undefined),
  slots: emptySlots(smallRing),
  head: 0,
  tail: 0,
};

function seat(callback: Callback | undefined, ticket: Ticket) {
  return { callback, ticket };
}

function emptySlots(count: number): unknown[] {
  return new Array(count).fill(undefined);
}

function grow(): void {
  const { slots, head } = queue;
  const larger = emptySlots(slots.length * 2);
  for (let i = 0; i < slots.length; i++) larger[i] = slots[(head + i) & (slots.length - 1)];
  queue.slots = larger;
  queue.head = 0;
  queue.tail = slots.length - slotsPerTick;
}

export function nextTick<Args extends unknown[]>(callback: (...args: Args) => unknown, ...args: Args): void {
  if (typeof callback !== 'function') throw invalidArgType('callback', 'function', callback);
  const ticket = tracksSmallJobs() ? captureTicket('TickObject') : currentContext();
  backlog[ticksWait] = 1;
  const { lone } = queue;
  if (args.length === 0 && lone.callback === undefined && queue.head === queue.tail) {
    lone.callback = callback as Callback;
    lone.ticket = ticket;
    return;
  }
  // Before the tick goes in, since a stack overflow here must not leave a full ring that looks empty.
  if (((queue.tail + slotsPerTick) & (queue.slots.length - 1)) === queue.head) grow();
  const { slots, tail } = queue;
  slots[tail] = callback;
  slots[tail + 1] = ticket;
  slots[tail + 2] = args.length;
  if (args.length > 0) slots[tail + 3] = args.length === 1 ? args[0] : args;
  queue.tail = (tail + slotsPerTick) & (slots.length - 1);
}

export function hasTicks(): boolean {
  return queue.lone.callback !== undefined || queue.head !== queue.tail;
}

export function discardTicks(): void {
  queue.lone.callback = undefined;
  queue.head = queue.tail;
}

function runFromRing(): void {
  const { slots, head } = queue;
  const callback = slots[head] as Callback;
  const ticket = slots[head + 1];
  const count = slots[head + 2];
  const args = slots[head + 3];
  slots[head] = slots[head + 1] = slots[head + 3] = undefined;
  queue.head = (head + slotsPerTick) & (slots.length - 1);
  if (slots.length > smallRing * 64 && queue.head === queue.tail) {
    queue.slots = emptySlots(smallRing);
    queue.head = queue.tail = 0;
  }
  enterTicket(ticket);
  if (count === 0) callback();
  else if (count === 1) callback(args);
  else apply(callback, undefined, args as unknown[]);
  finishTicket(ticket);
}

/** False if there was none. A tick that throws has already left the queue. */
function runNextTick(): boolean {
  const { lone } = queue;
  const { callback, ticket } = lone;
  if (callback !== undefined) {
    lone.callback = lone.ticket = undefined;
    enterTicket(ticket);
    callback();
    finishTicket(ticket);
    return true;
  }
  if (queue.head === queue.tail) return false;
  runFromRing();
  return true;
}

/** Runs ticks until none is left, and leaves the async context empty for the microtasks. */
export function runTicks(): void {
  for (let ran = 1; runNextTick(); ran = (ran + 1) & 1023) {
    // Storing a new function in an old object must tell the collector, which is half the cost of a tick.
    if (ran === 0) queue.lone = seat(queue.lone.callback, queue.lone.ticket);
  }
  setContext(undefined);
}
