// Web IDL's `iterable<name, value>`, for Headers and FormData. An iterator keeps only an index, so it sees changes.
import { tooFewArguments } from './conversions.ts';
import type { Pair } from './header_list.ts';

export interface PairIterable<Value> {
  keys(): IterableIterator<string>;
  values(): IterableIterator<Value>;
  entries(): IterableIterator<[string, Value]>;
  forEach(callback: (value: Value, name: string, owner: this) => void, thisArg?: unknown): void;
}

type Pick = (pair: Pair<unknown>) => unknown;
const pickName: Pick = (pair) => pair[0];
const pickValue: Pick = (pair) => pair[1];
const pickBoth: Pick = (pair) => [pair[0], pair[1]];

/** `pairsOf` throws for an object of the wrong class. */
export function definePairIteration<Owner extends object>(
  { name, prototype }: { name: string; prototype: Owner },
  pairsOf: (owner: Owner) => readonly Pair<unknown>[],
): void {
  class PairIterator {
    readonly #owner: Owner;
    readonly #pick: Pick;
    #index = 0;

    constructor(owner: Owner, pick: Pick) {
      pairsOf(owner);
      this.#owner = owner;
      this.#pick = pick;
    }

    next(): IteratorResult<unknown> {
      const pair = pairsOf(this.#owner)[this.#index];
      if (pair === undefined) return { value: undefined, done: true };
      this.#index++;
      return { value: this.#pick(pair), done: false };
    }
  }
  Object.setPrototypeOf(PairIterator.prototype, Iterator.prototype);
  Reflect.deleteProperty(PairIterator.prototype, 'constructor');
  Object.defineProperties(PairIterator.prototype, {
    next: { enumerable: true },
    [Symbol.toStringTag]: { value: `${name} Iterator`, configurable: true },
  });

  const methods = {
    keys(this: Owner) {
      return new PairIterator(this, pickName);
    },
    values(this: Owner) {
      return new PairIterator(this, pickValue);
    },
    entries(this: Owner) {
      return new PairIterator(this, pickBoth);
    },
    forEach(this: Owner, callback: unknown, thisArg: unknown = undefined) {
      pairsOf(this);
      if (arguments.length === 0) throw tooFewArguments(`${name}.forEach`, 1, 0);
      if (typeof callback !== 'function') {
        throw new TypeError(`Failed to execute 'forEach' on '${name}': parameter 1 is not of type 'Function'.`);
      }
      for (let i = 0; i < pairsOf(this).length; i++) {
        const pair = pairsOf(this)[i] as Pair<unknown>;
        callback.call(thisArg, pair[1], pair[0], this);
      }
    },
  };
  Object.assign(prototype, methods);
  Object.defineProperty(prototype, Symbol.iterator, { value: methods.entries, writable: true, configurable: true });
}
