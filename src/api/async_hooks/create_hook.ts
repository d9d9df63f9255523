// async_hooks.createHook. Enabling the first hook makes every ticket an Execution from then on, and
// follows promises through V8's promise hooks, so a program that uses none pays nothing.
import { currentContext, installTracker, setContext, type Tracker } from '../../engine/async_context.ts';
import { codedError } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateBoolean } from '../../engine/validate.ts';
import { dieOf } from '../process/uncaught.ts';
import { promiseHooks } from '../v8/promise_hooks.ts';
import { Execution, emit, type HookCallbacks, hasDestroyHooks, hooks, leaveAll, queueDestroy } from './execution.ts';

const tracker: Tracker = {
  capture: (type, resource) =>
    hooks.enabled.length > 0 ? new Execution(resource ?? {}).announce(type) : currentContext(),
  enter: (ticket) => (ticket instanceof Execution ? ticket.enter() : setContext(ticket)),
  leave: (ticket) => ticket instanceof Execution && ticket.leave(),
  release: (ticket) => ticket instanceof Execution && queueDestroy(ticket.id),
  unwind: leaveAll,
};

const executions = new WeakMap<Promise<unknown>, Execution>();
const collected = new FinalizationRegistry(queueDestroy);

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
    installTracker(tracker);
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
