// The Storage interface. Many libraries only look whether it exists, so nothing is opened before its first use.
import { codedError, illegalConstructor } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import type { Area } from './area.ts';

const areaModule = lazy(() => import('./area.ts'));
const areas = new WeakMap<object, () => Area>();

function areaOf(storage: Storage, method = '', given = 0, needed = 0): Area {
  const area = areas.get(storage);
  if (area === undefined) throw new TypeError('Illegal invocation');
  if (given >= needed) return area();
  const message = `Failed to execute '${method}' on 'Storage': ${needed} argument${needed > 1 ? 's' : ''} required`;
  throw codedError(TypeError, 'ERR_MISSING_ARGS', message);
}

export class Storage {
  constructor() {
    throw illegalConstructor();
  }

  get length(): number {
    return areaOf(this).count();
  }

  clear(): void {
    areaOf(this).clear();
  }

  getItem(key: unknown): string | null {
    return areaOf(this, 'getItem', arguments.length, 1).get(`${key}`) ?? null;
  }

  key(index: number): string | null {
    return areaOf(this, 'key', arguments.length, 1).keys(1, index >>> 0)[0] ?? null;
  }

  removeItem(key: unknown): void {
    areaOf(this, 'removeItem', arguments.length, 1).remove(`${key}`);
  }

  setItem(key: unknown, value: unknown): void {
    areaOf(this, 'setItem', arguments.length, 2).set(`${key}`, `${value}`);
  }

  [inspectCustom](_depth: number, options: object, inspect: (value: unknown, options: object) => string): string {
    return `Storage ${inspect({ ...this }, options)}`;
  }
}
for (const name of ['length', 'clear', 'getItem', 'key', 'removeItem', 'setItem']) {
  Object.defineProperty(Storage.prototype, name, { enumerable: true });
}

/** Items are also properties, but one does not hide what the prototype has. */
export function createStorage(path: string): Storage {
  let opened: Area | undefined;
  const area = () => (opened ??= new (areaModule().Area)(path));
  const item = (target: object, key: string | symbol) =>
    typeof key === 'symbol' || key in target ? undefined : area().get(key);
  function store(key: string, value: unknown): true {
    area().set(key, `${value}`);
    return true;
  }
  const storage: Storage = new Proxy(Object.create(Storage.prototype), {
    get: (target, key, receiver) => item(target, key) ?? Reflect.get(target, key, receiver),
    has: (target, key) => key in target || item(target, key) !== undefined,
    set: (target, key, value, receiver) =>
      typeof key === 'string' && receiver === storage ? store(key, value) : Reflect.set(target, key, value, receiver),
    defineProperty: (target, key, descriptor) =>
      typeof key === 'symbol'
        ? Reflect.defineProperty(target, key, descriptor)
        : 'value' in descriptor && store(key, descriptor.value),
    deleteProperty(target, key) {
      if (typeof key === 'string') area().remove(key);
      return Reflect.deleteProperty(target, key);
    },
    ownKeys: (target) => [...area().keys(), ...Reflect.ownKeys(target)],
    getOwnPropertyDescriptor(target, key) {
      const value = item(target, key);
      if (value === undefined) return Reflect.getOwnPropertyDescriptor(target, key);
      return { value, writable: true, enumerable: true, configurable: true };
    },
    preventExtensions: () => false,
  });
  areas.set(storage, area);
  return storage;
}

export const sessionStorage = createStorage(':memory:');
