// Warns when a module in a require() cycle reads an export that the other has not assigned yet.

import { emitWarning } from '../../engine/warnings.ts';
import { isProxy } from '../util/types.ts';

function warnOfMissing(key: string | symbol): undefined {
  // Transpiled code asks every module whether it is an ES module.
  if (key === '__esModule') return;
  emitWarning(`Accessing non-existent property '${String(key)}' of module exports inside circular dependency`);
}

const watcher: object = new Proxy(
  {},
  {
    get: (target, key, receiver) => (key in target ? Reflect.get(target, key, receiver) : warnOfMissing(key)),
    getOwnPropertyDescriptor: (_target, key) => (key in Object.prototype ? undefined : warnOfMissing(key)),
  },
);

function hasPrototype(exports: unknown, prototype: object): exports is { __esModule?: unknown } {
  if (typeof exports !== 'object' || exports === null || isProxy(exports)) return false;
  return Object.getPrototypeOf(exports) === prototype;
}

/** False for exports that are anything but a plain object. */
export function watchMissingExports(exports: unknown): boolean {
  return hasPrototype(exports, Object.prototype) && !exports.__esModule && Reflect.setPrototypeOf(exports, watcher);
}

export function stopWatching(exports: unknown): void {
  if (hasPrototype(exports, watcher)) Reflect.setPrototypeOf(exports, Object.prototype);
}
