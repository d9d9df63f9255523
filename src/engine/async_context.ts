// The async context is one immutable value, which V8 carries across promises. Whatever else queues a
// callback takes a ticket when it is queued, and enters the ticket to run it.
//
// A ticket is just the context until a tracker is installed, as async_hooks.createHook does.
import { continuationAccessors, trackNativeCallbacks } from './engine_binding.js';

export type AsyncContext = unknown;
export type Ticket = unknown;

const accessors = continuationAccessors();
export const currentContext: () => AsyncContext = accessors.getContinuationPreservedEmbedderData;
export const setContext: (context: AsyncContext) => void = accessors.setContinuationPreservedEmbedderData;

/**
 * Trackers stack. Each wraps the ticket of the one installed before it and hands every call on to that
 * one, as it must the tickets that are not its own, which were taken before it was installed.
 */
export interface Tracker {
  capture(type: string, resource: object | undefined): Ticket;
  enter(ticket: Ticket): void;
  leave(ticket: Ticket): void;
  release(ticket: Ticket): void;
  /** An exception has gone past leave() and has been handled. */
  unwind(): void;
}

let tracker: Tracker | undefined;

const untracked: Tracker = {
  capture: () => currentContext(),
  enter: setContext,
  leave() {},
  release() {},
  unwind() {},
};

/** How many trackers want small jobs, such as ticks. One that only samples them takes itself out between times. */
export const smallJobWatchers = new Int32Array(1);

/** Call it once for each tracker: none can be removed. */
export function installTracker(wrap: (inner: Tracker) => Tracker): void {
  smallJobWatchers[0]++;
  tracker = wrap(tracker ?? untracked);
  trackNativeCallbacks(() => captureTicket('NativeCallback'));
}

/** What async_hooks calls the callbacks that C++ is being given, and the object that it shows for them. */
export let nativeResource: { type: string; resource: object } | undefined;

/** For a binding call that starts something lasting: tools that look for open handles go by Node's `type` for it. */
export function asResource<T>(type: string, resource: object, start: () => T): T {
  nativeResource = { type, resource };
  try {
    return start();
  } finally {
    nativeResource = undefined;
  }
}

export function isTracked(): boolean {
  return tracker !== undefined;
}

export function tracksSmallJobs(): boolean {
  return tracker !== undefined && smallJobWatchers[0] !== 0;
}

const isUnseen = (ticket: Ticket) => ticket === undefined && smallJobWatchers[0] === 0;

export function captureTicket(type: string, resource?: object): Ticket {
  return tracker === undefined ? currentContext() : tracker.capture(type, resource);
}

export function enterTicket(ticket: Ticket): void {
  if (tracker === undefined || isUnseen(ticket)) setContext(ticket);
  else tracker.enter(ticket);
}

export function leaveTicket(ticket: Ticket): void {
  if (tracker !== undefined && !isUnseen(ticket)) tracker.leave(ticket);
}

/** The ticket's callback will not run again. */
export function releaseTicket(ticket: Ticket): void {
  tracker?.release(ticket);
}

/** Leaves and releases. */
export function finishTicket(ticket: Ticket): void {
  if (tracker === undefined || isUnseen(ticket)) return;
  tracker.leave(ticket);
  tracker.release(ticket);
}

export function unwindTickets(): void {
  tracker?.unwind();
}

const { apply } = Reflect;

export function runInContext<Args extends unknown[], T>(
  context: AsyncContext,
  callback: (...args: Args) => T,
  receiver: unknown,
  ...args: Args
): T {
  const outer = currentContext();
  setContext(context);
  try {
    return apply(callback, receiver, args);
  } finally {
    setContext(outer);
  }
}
