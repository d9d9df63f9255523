// --frozen-intrinsics. A frozen property also forbids assigning its name to any object that inherits it, so those of
// prototypes become accessors, whose setters define the property on the inheritor.
import { warnExperimental } from '../../engine/warnings.ts';
import { console } from '../console/global_console.ts';
import { runInNewContext } from './script.ts';

const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;

const hostNames = 'setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate'.split(' ');

/** These lead to prototypes that no global does. */
const specimens = (): unknown[] => [
  function* () {},
  async () => {},
  async function* () {},
  [].values(),
  new Map().values(),
  new Set().values(),
  ''[Symbol.iterator](),
  ''.matchAll(/a/g),
  [].values().map(String),
  Iterator.from({ next: () => ({ done: true, value: undefined }) }),
];

function allowOverride(prototype: object, key: string | symbol, value: unknown): void {
  function set(this: object, given: unknown): void {
    if (this === prototype) throw new TypeError(`Cannot assign to read only property '${String(key)}' of an intrinsic`);
    const fresh = Object.hasOwn(this, key) ? {} : { writable: true, enumerable: true, configurable: true };
    Object.defineProperty(this, key, { ...fresh, value: given });
  }
  // util.inspect runs no getter, and must still find a `constructor`.
  const get = Object.freeze(Object.assign(() => value, { originalValue: value }));
  defineProperty(prototype, key, { get, set });
}

/** The language's own globals are those of a new context. */
function reachableIntrinsics(): Set<object> {
  const names = runInNewContext('Object.getOwnPropertyNames(this)') as string[];
  const found = new Set<object>();
  const add = (value: unknown) => Object(value) === value && found.add(value as object);
  for (const name of [...names, ...hostNames]) {
    if (name !== 'globalThis' && name !== 'console') add(Reflect.get(globalThis, name));
  }
  specimens().forEach(add);
  for (const object of found) {
    add(getPrototypeOf(object));
    for (const key of ownKeys(object)) Object.values(getOwnPropertyDescriptor(object, key) ?? {}).forEach(add);
  }
  return found;
}

let isDone = false;

export function freezeIntrinsics(): void {
  if (isDone) return;
  isDone = true;
  warnExperimental('Frozen intrinsics');
  const intrinsics = [...reachableIntrinsics()];
  const prototypes = new Set(intrinsics.map((object) => getOwnPropertyDescriptor(object, 'prototype')?.value));
  for (const object of intrinsics) {
    for (const key of prototypes.has(object) ? ownKeys(object) : []) {
      const { value, writable, configurable } = getOwnPropertyDescriptor(object, key) ?? {};
      if (writable && configurable) allowOverride(object, key, value);
    }
    Object.freeze(object);
  }
  // Its state must still change.
  for (const key of Object.keys(console)) defineProperty(console, key, { writable: false, configurable: false });
  defineProperty(globalThis, 'globalThis', { writable: false, configurable: false });
}
