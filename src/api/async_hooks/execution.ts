// Which asynchronous resource is running, and the hooks that hear of it. Until a hook is enabled or an id
// is asked for, only an AsyncResource shows here.
import { type AsyncContext, currentContext, setContext } from '../../engine/async_context.ts';
import { setImmediate } from '../timers/immediates.ts';

export interface HookCallbacks {
  init?(asyncId: number, type: string, triggerAsyncId: number, resource: object): void;
  before?(asyncId: number): void;
  after?(asyncId: number): void;
  destroy?(asyncId: number): void;
  promiseResolve?(asyncId: number): void;
}

export const hookNames = ['init', 'before', 'after', 'destroy', 'promiseResolve'] as const;
type HookLists = { readonly [Name in keyof HookCallbacks]-?: readonly NonNullable<HookCallbacks[Name]>[] };

/** The callbacks of these hooks, by event. */
export function listsOf(enabled: readonly HookCallbacks[]): HookLists {
  const lists = hookNames.map((name) => [name, enabled.flatMap((hook) => hook[name] ?? [])]);
  return Object.fromEntries(lists);
}

const noHooks = listsOf([]);

/** The lists are replaced and never changed, so a hook may enable or disable others while it runs. */
export const hooks = {
  enabled: [] as readonly HookCallbacks[],
  lists: noHooks,
  onError(error: unknown): void {
    throw error;
  },
};

export function emit(list: readonly ((asyncId: number) => void)[], id: number): void {
  try {
    for (const callback of list) callback(id);
  } catch (error) {
    hooks.onError(error);
  }
}

let lastId = 1;
const running: Execution[] = [];
const destroyed: number[] = [];

export class Execution {
  readonly id = ++lastId;
  readonly context: AsyncContext = currentContext();
  readonly triggerId: number;
  readonly resource: object;

  constructor(resource: object, triggerId = executionAsyncId()) {
    this.resource = resource;
    this.triggerId = triggerId;
  }

  announce(type: string): this {
    try {
      for (const init of hooks.lists.init) init(this.id, type, this.triggerId, this.resource);
    } catch (error) {
      hooks.onError(error);
    }
    return this;
  }

  begin(): void {
    running.push(this);
    emit(hooks.lists.before, this.id);
  }

  enter(): void {
    setContext(this.context);
    this.begin();
  }

  leave(): void {
    if (running.at(-1) !== this) return;
    emit(hooks.lists.after, this.id);
    running.pop();
  }
}

export function hasDestroyHooks(): boolean {
  return hooks.lists.destroy.length > 0;
}

export function leaveAll(): void {
  while (running.length > 0) running.at(-1)?.leave();
}

const topLevelResource = {};

export function executionAsyncId(): number {
  return running.at(-1)?.id ?? 1;
}

export function triggerAsyncId(): number {
  return running.at(-1)?.triggerId ?? 0;
}

export function executionAsyncResource(): object {
  return running.at(-1)?.resource ?? topLevelResource;
}

/** One registry, which reports at once: V8 gives each its own task, and tests expect them all before an immediate. */
export const collected = new FinalizationRegistry<number>((id) => emit(hooks.lists.destroy, id));

export function emitDestroyed(): void {
  for (const each of destroyed) emit(hooks.lists.destroy, each);
  destroyed.length = 0;
}

/** Destroy hooks run later and together. The immediate that runs them is hidden from the hooks. */
export function queueDestroy(id: number): void {
  if (!hasDestroyHooks() || destroyed.push(id) > 1) return;
  const { enabled, lists } = hooks;
  hooks.enabled = [];
  hooks.lists = noHooks;
  setImmediate(emitDestroyed).unref();
  hooks.enabled = enabled;
  hooks.lists = lists;
}
