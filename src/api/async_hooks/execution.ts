// Which asynchronous resource is running, and the hooks that hear of it. Until a hook is enabled,
// only an AsyncResource shows here.
import { type AsyncContext, currentContext, setContext } from '../../engine/async_context.ts';
import { setImmediate } from '../timers/immediates.ts';

export interface HookCallbacks {
  init?(asyncId: number, type: string, triggerAsyncId: number, resource: object): void;
  before?(asyncId: number): void;
  after?(asyncId: number): void;
  destroy?(asyncId: number): void;
  promiseResolve?(asyncId: number): void;
}

/** The list is replaced and never changed, so a hook may enable or disable others while it runs. */
export const hooks: { enabled: readonly HookCallbacks[]; onError(error: unknown): void } = {
  enabled: [],
  onError(error) {
    throw error;
  },
};

export function emit<Name extends keyof HookCallbacks>(
  name: Name,
  ...args: Parameters<NonNullable<HookCallbacks[Name]>>
): void {
  try {
    for (const hook of hooks.enabled) if (hook[name] !== undefined) Reflect.apply(hook[name], hook, args);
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
    if (hooks.enabled.length > 0) emit('init', this.id, type, this.triggerId, this.resource);
    return this;
  }

  begin(): void {
    running.push(this);
    if (hooks.enabled.length > 0) emit('before', this.id);
  }

  enter(): void {
    setContext(this.context);
    this.begin();
  }

  leave(): void {
    if (running.at(-1) !== this) return;
    if (hooks.enabled.length > 0) emit('after', this.id);
    running.pop();
  }
}

export function hasDestroyHooks(): boolean {
  return hooks.enabled.some((hook) => hook.destroy !== undefined);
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
export const collected = new FinalizationRegistry<number>((id) => emit('destroy', id));

export function emitDestroyed(): void {
  for (const each of destroyed) emit('destroy', each);
  destroyed.length = 0;
}

/** Destroy hooks run later and together. The immediate that runs them is hidden from the hooks. */
export function queueDestroy(id: number): void {
  if (!hasDestroyHooks() || destroyed.push(id) > 1) return;
  const { enabled } = hooks;
  hooks.enabled = [];
  setImmediate(emitDestroyed).unref();
  hooks.enabled = enabled;
}
