// async_hooks.createHook. Enabling the first hook gives every ticket an Execution from then on, and
// follows promises through V8's promise hooks, so a program that uses none pays nothing.
import { Adopter } from '../../engine/adopter.ts';
import { installTracker, nativeResource, type Ticket, type Tracker } from '../../engine/async_context.ts';
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { onLoopDrained } from '../../engine/lifecycle.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateBoolean } from '../../engine/validate.ts';
import { dieOf } from '../process/uncaught.ts';
import { promiseHooks } from '../v8/promise_hooks.ts';
import {
  collected,
  Execution,
  emit,
  emitDestroyed,
  type HookCallbacks,
  hasDestroyHooks,
  hookNames,
  hooks,
  leaveAll,
  listsOf,
  queueDestroy,
} from './execution.ts';

class HookedTicket {
  readonly inner: Ticket;
  readonly execution: Execution;

  constructor(inner: Ticket, execution: Execution) {
    this.inner = inner;
    this.execution = execution;
  }
}

const unwrap = (ticket: Ticket): Ticket => (ticket instanceof HookedTicket ? ticket.inner : ticket);

/** C++ releases no ticket. It drops one, and the collector then tells of it. */
function hookNative(inner: Ticket): HookedTicket {
  const { type, resource } = nativeResource ?? { type: 'NativeCallback', resource: {} };
  const ticket = new HookedTicket(inner, new Execution(resource).announce(type));
  if (hasDestroyHooks()) collected.register(ticket, ticket.execution.id);
  return ticket;
}

const trackExecutions = (inner: Tracker): Tracker => ({
  capture(type, resource) {
    const ticket = inner.capture(type, resource);
    if (hooks.enabled.length === 0 && !wantsIds) return ticket;
    if (type === 'NativeCallback') return hookNative(ticket);
    return new HookedTicket(ticket, new Execution(resource ?? {}).announce(type));
  },
  enter(ticket) {
    inner.enter(unwrap(ticket));
    if (ticket instanceof HookedTicket) ticket.execution.begin();
  },
  leave(ticket) {
    if (ticket instanceof HookedTicket) ticket.execution.leave();
    inner.leave(unwrap(ticket));
  },
  release(ticket) {
    if (ticket instanceof HookedTicket) queueDestroy(ticket.execution.id);
    inner.release(unwrap(ticket));
  },
  unwind() {
    leaveAll();
    inner.unwind();
  },
});
let isTracking = false;
let wantsIds = false;

function track(): void {
  if (isTracking) return;
  isTracking = true;
  installTracker(trackExecutions);
  onLoopDrained(emitDestroyed);
}

/** Gives each callback that is queued from now on an id and a resource, even while no hook is enabled. */
export function keepIds(): void {
  wantsIds = true;
  track();
}

/** The hooks must not hear of the work that reports their own failure. */
function dieOfHook(error: unknown): never {
  setEnabled([]);
  dieOf(error);
}

class Followed extends Adopter {
  readonly #execution: Execution;

  constructor(promise: object, execution: Execution) {
    super(promise);
    this.#execution = execution;
  }

  static executionOf(promise: object | undefined): Execution | undefined {
    return promise !== undefined && #execution in promise ? promise.#execution : undefined;
  }
}

const { executionOf } = Followed;

function followPromises(): () => void {
  return promiseHooks.createHook({
    init(promise, parent) {
      if (executionOf(promise) !== undefined) return; // adding the field again would throw
      const execution = new Execution(promise, executionOf(parent)?.id);
      new Followed(promise, execution);
      execution.announce('PROMISE');
      if (hasDestroyHooks()) collected.register(promise, execution.id);
    },
    before: (promise) => executionOf(promise)?.begin(),
    after: (promise) => executionOf(promise)?.leave(),
    settled(promise) {
      const execution = executionOf(promise);
      if (execution !== undefined) emit(hooks.lists.promiseResolve, execution.id);
    },
  });
}

const wantPromises = new Set<AsyncHook>();
let stopFollowingPromises: (() => void) | undefined;

function setEnabled(enabled: readonly HookCallbacks[]): void {
  hooks.enabled = enabled;
  hooks.lists = listsOf(enabled);
}

export class AsyncHook {
  readonly #callbacks: HookCallbacks = {};
  readonly #tracksPromises: boolean;

  constructor(options: HookCallbacks & { trackPromises?: boolean }) {
    for (const name of hookNames) {
      const callback: unknown = options[name];
      if (callback === undefined) continue;
      if (typeof callback !== 'function')
        throw codedError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${name} must be a function`);
      this.#callbacks[name] = callback.bind(this);
    }
    const { trackPromises = true } = options;
    validateBoolean(trackPromises, 'trackPromises');
    if (!trackPromises && this.#callbacks.promiseResolve !== undefined) {
      throw invalidArgValue('trackPromises', false, 'must not be false when promiseResolve is enabled');
    }
    this.#tracksPromises = trackPromises;
  }

  enable(): this {
    if (hooks.enabled.includes(this.#callbacks)) return this;
    track();
    hooks.onError = dieOfHook;
    setEnabled([...hooks.enabled, this.#callbacks]);
    if (this.#tracksPromises) {
      wantPromises.add(this);
      stopFollowingPromises ??= followPromises();
    }
    return this;
  }

  disable(): this {
    setEnabled(hooks.enabled.filter((callbacks) => callbacks !== this.#callbacks));
    if (wantPromises.delete(this) && wantPromises.size === 0) {
      // Not at once: a promise's callback may be running, and its end must still be seen.
      nextTick(() => {
        if (wantPromises.size > 0) return;
        stopFollowingPromises?.();
        stopFollowingPromises = undefined;
      });
    }
    return this;
  }
}
