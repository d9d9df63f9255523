// v8.promiseHooks. V8 takes one function for each event, so these fan out to the listeners.
import { reportUncaught } from '../../engine/door.ts';
import { throwSiteOf } from '../../engine/engine_binding.js';
import { invalidArgType } from '../../engine/errors.ts';
import { setPromiseHooks } from './promise_hooks_binding.js';

type Hook = (promise: Promise<unknown>, parent?: Promise<unknown>) => void;

const events = ['init', 'before', 'after', 'settled'] as const;
type PromiseEvent = (typeof events)[number];

const listeners: Record<PromiseEvent, readonly Hook[]> = { init: [], before: [], after: [], settled: [] };

function dispatcher(hooks: readonly Hook[]): Hook | undefined {
  if (hooks.length === 0) return undefined;
  return (promise, parent) => {
    let errors: unknown[] | undefined;
    for (const hook of hooks) {
      try {
        hook(promise, parent);
      } catch (error) {
        (errors ??= []).push(error);
      }
    }
    for (const error of errors ?? []) reportUncaught(error, throwSiteOf(error));
  };
}

function update(event: PromiseEvent, hooks: readonly Hook[]): void {
  listeners[event] = hooks;
  const [init, before, after, settled] = events.map((each) => dispatcher(listeners[each]));
  setPromiseHooks(init, before, after, settled);
}

function listen(event: PromiseEvent, hook: Hook): () => void {
  if (typeof hook !== 'function' || /^Async/.test(Reflect.get(hook, Symbol.toStringTag))) {
    throw invalidArgType(`${event}Hook`, 'function', hook);
  }
  update(event, [...listeners[event], hook]);
  return () => {
    const index = listeners[event].indexOf(hook);
    if (index >= 0) update(event, listeners[event].toSpliced(index, 1));
  };
}

export const promiseHooks = {
  createHook(hooks: Partial<Record<PromiseEvent, Hook>> = {}): () => void {
    const stops = events.flatMap((event) => (hooks[event] ? [listen(event, hooks[event])] : []));
    return () => {
      for (const stop of stops) stop();
    };
  },
  onInit: (hook: Hook) => listen('init', hook),
  onBefore: (hook: Hook) => listen('before', hook),
  onAfter: (hook: Hook) => listen('after', hook),
  onSettled: (hook: Hook) => listen('settled', hook),
};
