// A queue as an array, in constant time. Packages such as stream-shift look at the first item of a stream's buffer
// several times before each read, so a copy for each look would take quadratic time.
import { inspectCustom } from '../../engine/symbols.ts';
import { isIndex } from '../util/intrinsics.ts';
import type { Queue } from './queue.ts';

const views = new WeakMap<Queue<unknown>, unknown[]>();

const isItem = (key: string | symbol): boolean =>
  key === '0' || (typeof key === 'string' && key.charCodeAt(0) <= 57 && isIndex(key));

/** Its length and items are the queue's, until something lists its keys or changes it: from then on it is a copy. */
export const viewOf = (queue: Queue<unknown>): unknown[] => views.get(queue) ?? newView(queue);

function newView(queue: Queue<unknown>): unknown[] {
  const copy: unknown[] = [];
  // inspect runs no traps.
  Object.defineProperty(copy, inspectCustom, { value: () => queue.toArray(), configurable: true });
  const traps: ProxyHandler<unknown[]> = {
    get(_, key) {
      if (key === 'length') return queue.size;
      if (key === Symbol.iterator) return () => queue.toArray().values();
      return isItem(key) ? queue.at(Number(key)) : copy[key as never];
    },
    has: (_, key) => (isItem(key) ? Number(key) < queue.size : key in copy),
    ownKeys: () => Reflect.ownKeys(detach()),
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(detach(), key),
    set: (_, key, value) => Reflect.set(detach(), key, value),
    deleteProperty: (_, key) => Reflect.deleteProperty(detach(), key),
  };
  function detach(): unknown[] {
    views.delete(queue);
    Reflect.deleteProperty(copy, inspectCustom);
    for (const trap of Object.keys(traps)) Reflect.deleteProperty(traps, trap);
    return Object.assign(copy, queue.toArray());
  }
  const view = new Proxy(copy, traps);
  views.set(queue, view);
  return view;
}
