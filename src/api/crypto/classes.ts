// What crypto's older classes need beyond `class`: to be called without `new`, and to be streams that cost nothing
// unless they are used as such. Most hashes only see update() and digest().
import { lazy } from '../../engine/lazy.ts';
import { withMembersOf } from '../events/legacy_constructor.ts';

const transforms = lazy(() => import('../stream/transform.ts'));
const writables = lazy(() => import('../stream/writable.ts'));

/** The public constructor of a class. `adapt` turns its arguments into those of the class's own. */
export function callable<T extends new (...args: never[]) => object>(
  Class: T,
  name: string,
  adapt?: (...args: never[]) => unknown[],
): T {
  function construct(...args: never[]): object {
    return Reflect.construct(Class, adapt?.(...args) ?? args, new.target ?? construct);
  }
  Object.defineProperty(construct, 'length', { value: (adapt ?? Class).length });
  return withMembersOf(Class, construct, name);
}

export interface DeferredStream {
  _options: unknown;
  push(chunk: unknown): boolean;
}
type StreamBase = new (options: unknown) => DeferredStream;
export type StreamDone = (error?: unknown) => void;

function deferred(loadStream: () => { prototype: object }, stateNames: string[]): StreamBase {
  class Deferred {
    // Not a field: V8 does not inline the constructor of a base class that has any.
    declare _options: unknown;

    constructor(options: unknown) {
      this._options = options;
    }
  }

  Deferred.prototype._options = undefined; // so that assigning to it looks no further

  // Stands in for the stream's prototype until a look-up reaches it.
  const load = (): object => {
    const { prototype } = loadStream();
    Object.setPrototypeOf(Deferred.prototype, prototype);
    return prototype;
  };
  const standIn: ProxyHandler<object> = {
    get: (_target, key, receiver) => Reflect.get(load(), key, receiver),
    set: (_target, key, value, receiver) => Reflect.set(load(), key, value, receiver),
    has: (_target, key) => key in load(),
    getPrototypeOf: load,
  };
  Object.setPrototypeOf(Deferred.prototype, new Proxy({}, standIn));

  for (const name of stateNames) {
    Object.defineProperty(Deferred.prototype, name, {
      configurable: true,
      enumerable: true,
      get(this: Deferred & Record<string, unknown>) {
        if (!Object.hasOwn(this, '_options')) return undefined; // asked of a prototype
        for (const state of stateNames) this[state] = undefined;
        Reflect.apply(loadStream() as () => void, this, [this._options]);
        return this[name];
      },
      set(this: Deferred, value: unknown) {
        Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
  return Deferred as unknown as StreamBase;
}

export const DeferredTransform = deferred(() => transforms().Transform, ['_readableState', '_writableState']);
export const DeferredWritable = deferred(() => writables().Writable, ['_writableState']);

/** Reports what a stream hook throws through its callback. */
export function reportTo(done: StreamDone, step: () => unknown): void {
  try {
    step();
  } catch (error) {
    done(error);
    return;
  }
  done();
}
