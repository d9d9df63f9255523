// A context is an immutable chain with one link for each storage that has a value. Programs use few
// storages, so walking the chain beats copying a map on every run().
import { currentContext, setContext } from '../../engine/async_context.ts';
import { validateObject } from '../../engine/validate.ts';
import { AsyncResource } from './async_resource.ts';

interface Frame {
  readonly storage: object;
  readonly store: unknown;
  readonly rest: Frame | undefined;
}

const { apply } = Reflect;
const currentFrame = currentContext as () => Frame | undefined;

/** Leaving the old link out lets its store be collected, and keeps the chain short. */
function without(frame: Frame | undefined, storage: object): Frame | undefined {
  if (frame === undefined) return undefined;
  if (frame.storage === storage) return frame.rest;
  let found: Frame | undefined = frame.rest;
  while (found !== undefined && found.storage !== storage) found = found.rest;
  if (found === undefined) return frame;
  let rest = found.rest;
  for (let link = frame; link !== found; link = link.rest as Frame)
    rest = { storage: link.storage, store: link.store, rest };
  return rest;
}

function find(frame: Frame | undefined, storage: object): Frame | undefined {
  let link = frame;
  while (link !== undefined && link.storage !== storage) link = link.rest;
  return link;
}

class RunScope {
  #leave: (() => void) | undefined;

  constructor(leave: () => void) {
    this.#leave = leave;
  }

  dispose(): void {
    this.#leave?.();
    this.#leave = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export class AsyncLocalStorage<T> {
  readonly #defaultValue: T | undefined;
  readonly #name: string;

  constructor(options: { defaultValue?: T; name?: string } = {}) {
    validateObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  static bind<Args extends unknown[], R>(fn: (...args: Args) => R): (...args: Args) => R {
    return AsyncResource.bind(fn);
  }

  static snapshot(): (callback: (...args: unknown[]) => unknown, ...args: unknown[]) => unknown {
    return AsyncLocalStorage.bind((callback, ...args) => callback(...args));
  }

  get name(): string {
    return this.#name;
  }

  getStore(): T | undefined {
    const link = find(currentFrame(), this);
    return link === undefined ? this.#defaultValue : (link.store as T);
  }

  enterWith(store: T | undefined): void {
    setContext({ storage: this, store, rest: without(currentFrame(), this) });
  }

  disable(): void {
    setContext(without(currentFrame(), this));
  }

  run<Args extends unknown[], R>(store: T | undefined, callback: (...args: Args) => R, ...args: Args): R {
    const outer = currentFrame();
    const inner: Frame = { storage: this, store, rest: without(outer, this) };
    setContext(inner);
    try {
      return apply(callback, null, args);
    } finally {
      if (currentFrame() === inner) setContext(outer);
      else this.#restore(outer);
    }
  }

  exit<Args extends unknown[], R>(callback: (...args: Args) => R, ...args: Args): R {
    return this.run(undefined, callback, ...args);
  }

  withScope(store: T): RunScope {
    const outer = currentFrame();
    this.enterWith(store);
    return new RunScope(() => this.#restore(outer));
  }

  /** Takes back this storage's value only: what another storage has entered meanwhile stays. */
  #restore(outer: Frame | undefined): void {
    const link = find(outer, this);
    if (link === undefined) this.disable();
    else this.enterWith(link.store as T);
  }
}
