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

/** It also meets the plain tickets that were taken before it was installed. */
export interface Tracker {
  capture(type: string, resource: object | undefined): Ticket;
  enter(ticket: Ticket): void;
  leave(ticket: Ticket): void;
  release(ticket: Ticket): void;
  /** An exception has gone past leave() and has been handled. */
  unwind(): void;
}

let tracker: Tracker | undefined;

export function installTracker(installed: Tracker): void {
  tracker = installed;
  trackNativeCallbacks();
}

export function isTracked(): boolean {
  return tracker !== undefined;
}

export function captureTicket(type: string, resource?: object): Ticket {
  return tracker === undefined ? currentContext() : tracker.capture(type, resource);
}

export function captureForNative(): Ticket {
  return captureTicket('NativeCallback');
}

export function enterTicket(ticket: Ticket): void {
  if (tracker === undefined) setContext(ticket);
  else tracker.enter(ticket);
}

export function leaveTicket(ticket: Ticket): void {
  tracker?.leave(ticket);
}

/** The ticket's callback will not run again. */
export function releaseTicket(ticket: Ticket): void {
  tracker?.release(ticket);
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
