// process.nextTick and queueMicrotask. Ticks wait in a ring of plain slots, so queueing one makes no object.
import { captureTicket, enterTicket, isTracked, leaveTicket, releaseTicket } from './async_context.ts';
import { enqueueMicrotask } from './engine_binding.js';
import { invalidArgType } from './errors.ts';

type Callback = (...args: unknown[]) => void;

// A tick takes four slots: its callback, its ticket, its number of arguments, and the argument or their array.
const slotsPerTick = 4;
const smallRing = 256 * slotsPerTick;
const { apply } = Reflect;

// In an object, because V8 reads a field faster than a module's variable, which it must check is initialised.
const ring = { slots: emptySlots(smallRing), head: 0, tail: 0 };

function emptySlots(count: number): unknown[] {
  const slots: unknown[] = [];
  while (slots.length < count) slots[slots.length] = undefined;
  return slots;
}

function grow(): void {
  const { slots, head } = ring;
  const larger = emptySlots(slots.length * 2);
  for (let i = 0; i < slots.length; i++) larger[i] = slots[(head + i) & (slots.length - 1)];
  ring.slots = larger;
  ring.head = 0;
  ring.tail = slots.length;
}

export function nextTick<Args extends unknown[]>(callback: (...args: Args) => unknown, ...args: Args): void {
  if (typeof callback !== 'function') throw invalidArgType('callback', 'function', callback);
  const ticket = captureTicket('TickObject');
  const { slots, tail } = ring;
  slots[tail] = callback;
  slots[tail + 1] = ticket;
  slots[tail + 2] = args.length;
  if (args.length > 0) slots[tail + 3] = args.length === 1 ? args[0] : args;
  ring.tail = (tail + slotsPerTick) & (slots.length - 1);
  if (ring.tail === ring.head) grow();
}

export function hasTicks(): boolean {
  return ring.head !== ring.tail;
}

/** Runs ticks until none is left. One that throws has already left the queue. */
export function runTicks(): void {
  while (ring.head !== ring.tail) {
    const { slots, head } = ring;
    const callback = slots[head] as Callback;
    const ticket = slots[head + 1];
    const count = slots[head + 2];
    const args = slots[head + 3];
    slots[head] = slots[head + 1] = slots[head + 3] = undefined;
    ring.head = (head + slotsPerTick) & (slots.length - 1);
    enterTicket(ticket);
    if (count === 0) callback();
    else if (count === 1) callback(args);
    else apply(callback, undefined, args as unknown[]);
    leaveTicket(ticket);
    releaseTicket(ticket);
  }
  if (ring.slots.length > smallRing * 64) {
    ring.slots = emptySlots(smallRing);
    ring.head = ring.tail = 0;
  }
}

function tracked(callback: () => void): () => void {
  const ticket = captureTicket('Microtask');
  return () => {
    enterTicket(ticket);
    callback();
    leaveTicket(ticket);
    releaseTicket(ticket);
  };
}

export function queueMicrotask(callback: () => void): void {
  if (typeof callback !== 'function') throw invalidArgType('callback', 'function', callback);
  enqueueMicrotask(isTracked() ? tracked(callback) : callback);
}
