// async_hooks.createHook. Enabling the first hook gives every ticket an Execution from then on, and
// follows promises through V8's promise hooks, so a program that uses none pays nothing.
import { installTracker, type Ticket, type Tracker } from '../../engine/async_context.ts';
import { codedError } from '../../engine/errors.ts';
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
  hooks,
  leaveAll,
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

const trackExecutions = (inner: Tracker): Tracker => ({
  capture(type, resource) {
    const ticket = inner.capture(type, resource);
    return hooks.enabled.length > 0 ? new HookedTicket(ticket, new Execution(resource ?? {}).announce(type)) : ticket;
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

const executions = new WeakMap<Promise<unknown>, Execution>();

function followPromises(): () => void {
  return promiseHooks.createHook({
    init(promise, parent) {
      const execution = new Execution(promise, parent && executions.get(parent)?.id);
      executions.set(promise, execution);
      execution.announce('PROMISE');
      if (hasDestroyHooks()) collected.register(promise, execution.id);
    },
    before: (promise) => executions.get(promise)?.begin(),
    after: (promise) => executions.get(promise)?.leave(),
    settled(promise) {
      const execution = executions.get(promise);
      if (execution !== undefined) emit('promiseResolve', execution.id);
    },
  });
}

const wantPromises = new Set<AsyncHook>();
let stopFollowingPromises: (() => void) | undefined;

const hookNames = ['init', 'before', 'after', 'destroy', 'promiseResolve'] as const;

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
    this.#tracksPromises = trackPromises;
  }

  enable(): this {
    if (hooks.enabled.includes(this.#callbacks)) return this;
    if (!isTracking) {
      isTracking = true;
      installTracker(trackExecutions);
      onLoopDrained(emitDestroyed);
    }
    hooks.onError = dieOf;
    hooks.enabled = [...hooks.enabled, this.#callbacks];
    if (this.#tracksPromises) {
      wantPromises.add(this);
      stopFollowingPromises ??= followPromises();
    }
    return this;
  }

  disable(): this {
    hooks.enabled = hooks.enabled.filter((callbacks) => callbacks !== this.#callbacks);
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
