// Deep equality in its four strengths. One Comparison serves one question, and tracks the cycles met on the way.
import {
  type Bag,
  boxOf,
  dateTime,
  enumerableSymbols,
  getPrototypeOf,
  hasOwn,
  isEnumerable,
  type Key,
  keys,
  keysBesideElements,
  objectTag,
  typedArrayName,
} from '../intrinsics.ts';
import { cryptoKeys, isKeyObject } from '../key_brands.ts';
import { Kind } from '../kinds.ts';
import { isMap, isSet, kindOf, mayHaveNamedKeys, sameBytes } from '../values_binding.js';
import { containsBytes, containsElements, sameElements, sameMaps, sameSets } from './collections.ts';
import { privateStateOf } from './private_state.ts';

/**
 * loose: primitives by ==, without prototypes or symbols. strict: by Object.is, with both.
 * classless: strict without prototypes. partial: classless, and `actual` may hold more than `expected`.
 */
export type Strength = 'loose' | 'strict' | 'classless' | 'partial';

type Bytes = ArrayBufferView | ArrayBufferLike;

const isArray: (value: unknown) => boolean = Array.isArray;
const { is } = Object;
const { toStringTag } = Symbol;
const symbolsOf = Object.getOwnPropertySymbols;
const ownProperty = Object.prototype.hasOwnProperty;
const errorFields = ['message', 'name', 'cause', 'errors'];
// Up to this length a loop is quicker than a call into C++.
const shortBytes = 32;

// The kind of an object whose tag shows that it has nothing but properties. Asking V8 would cost more.
const plain = -1;
const plainTag = '[object Object]';
const dateTag = '[object Date]';
/** The same, and both are known to be of the class Object. */
const literal = -2;
const mismatched = -3;

/** Deeper than this, the objects being compared are looked up instead of searched for. */
const searchedDepth = 24;

/** At each multiple of this depth, equal pairs are remembered: objects shared at every level would take exponential time. */
const rememberedDepth = 8;

/** A pair being compared, linked to the pair that holds it. */
interface Pair {
  actual: object | undefined;
  expected: object | undefined;
  outer: Pair | undefined;
}

/** A proxy is compared through its traps, as an array or an ordinary object. So is a module's namespace. */
function exactKind(value: object): number {
  const kind = kindOf(value);
  if (kind === Kind.namespace) return Kind.ordinary;
  if (kind === Kind.ordinary || kind === Kind.proxy) return value instanceof Error ? Kind.error : Kind.ordinary;
  return kind;
}

function sharedKind(actual: Bag, expected: Bag): number {
  // Arrays have their own property reads, where V8 meets few shapes and so is quick.
  if (isArray(actual))
    return isArray(expected) && actual[toStringTag] === expected[toStringTag] ? Kind.array : mismatched;
  if (actual.constructor === Object && expected.constructor === Object) {
    if (objectTag(actual) === plainTag && objectTag(expected) === plainTag) return literal;
  }
  const tag = actual[toStringTag];
  if (tag !== expected[toStringTag] || isArray(expected)) return mismatched;
  if (tag === undefined) {
    const builtInTag = objectTag(actual);
    if (builtInTag === plainTag && objectTag(expected) === plainTag) return plain;
    if (builtInTag === dateTag) return objectTag(expected) === dateTag ? Kind.date : mismatched;
  }
  // The commonest, which one question settles.
  if (tag === 'Set' && isSet(actual)) return isSet(expected) ? Kind.set : mismatched;
  if (tag === 'Map' && isMap(actual)) return isMap(expected) ? Kind.map : mismatched;
  const elementType = typedArrayName(actual);
  if (elementType !== undefined) return elementType === typedArrayName(expected) ? Kind.typedArray : mismatched;
  const kind = exactKind(actual);
  return kind === exactKind(expected) ? kind : mismatched;
}

function stringsBesideElements(list: unknown[]): Key[] {
  return keysBesideElements(list).filter((key) => typeof key === 'string');
}

function sameClass(actual: Bag, expected: Bag, kind: number): boolean {
  if (kind === Kind.array && actual.constructor === Array && expected.constructor === Array) return true;
  const maker = actual.constructor;
  if (maker !== undefined && maker === expected.constructor) {
    if (maker === Object || !hasOwn(actual, 'constructor')) return true;
  }
  return getPrototypeOf(actual) === getPrototypeOf(expected);
}

export class Comparison {
  readonly loose: boolean;
  readonly partial: boolean;
  private readonly checksClass: boolean;
  private current: Pair | undefined = undefined;
  private depth = 0;
  private hasNested = false;
  private cyclesMet = 0;
  private proven: WeakMap<object, object> | undefined = undefined;
  private deepPath: Set<object> | undefined = undefined;

  constructor(strength: Strength) {
    this.loose = strength === 'loose';
    this.partial = strength === 'partial';
    this.checksClass = strength === 'strict';
  }

  /** Each type has its own `===`, which V8 then compiles in place. */
  same(actual: unknown, expected: unknown): boolean {
    if (typeof actual === 'string' && typeof expected === 'string') return actual === expected;
    if (typeof actual === 'number' && typeof expected === 'number') {
      return (actual === expected && (actual !== 0 || this.loose)) || is(actual, expected);
    }
    if (typeof actual !== 'object' || actual === null) return this.primitives(actual, expected);
    if (typeof expected !== 'object' || expected === null) return false;
    return actual === expected || this.objects(actual as Bag, expected as Bag);
  }

  private primitives(actual: unknown, expected: unknown): boolean {
    if (actual === expected) return true;
    // biome-ignore lint/suspicious/noDoubleEquals: loose equality is ==
    return this.loose && (typeof expected !== 'object' || expected === null) && actual == expected;
  }

  /** `have` items are enough to match `want`. */
  covers(have: number, want: number): boolean {
    return this.partial ? have >= want : have === want;
  }

  private objects(actual: Bag, expected: Bag): boolean {
    const kind = sharedKind(actual, expected);
    if (kind === mismatched || (this.checksClass && kind !== literal && !sameClass(actual, expected, kind)))
      return false;
    // A cycle on either side ends the walk, and matches only if the other side is back at an object met before.
    if (this.depth > 0) {
      this.hasNested ||= this.depth > 1;
      if (this.isOnPath(actual, expected)) return this.metAgain(actual, expected, kind);
    }
    return (this.depth + 1) % rememberedDepth !== 0
      ? this.descend(actual, expected, kind)
      : this.prove(actual, expected, kind);
  }

  private prove(actual: Bag, expected: Bag, kind: number): boolean {
    const proven = (this.proven ??= new WeakMap());
    if (proven.get(actual) === expected) return true;
    const { cyclesMet } = this;
    const same = this.descend(actual, expected, kind);
    // The verdict on a cycle holds only where it was reached.
    if (same && this.cyclesMet === cyclesMet) proven.set(actual, expected);
    return same;
  }

  private descend(actual: Bag, expected: Bag, kind: number): boolean {
    const outer = this.current;
    const isDeep = ++this.depth > searchedDepth;
    if (isDeep) (this.deepPath ??= new Set()).add(actual).add(expected);
    else this.current = { actual, expected, outer };
    const same = (kind <= plain || this.contents(actual, expected, kind)) && this.properties(actual, expected, kind);
    if (isDeep) {
      this.deepPath?.delete(actual);
      this.deepPath?.delete(expected);
    }
    this.current = outer;
    this.depth--;
    return same;
  }

  /** Whether either is being compared already. */
  private isOnPath(one: object, other = one): boolean {
    for (let pair = this.current; pair !== undefined; pair = pair.outer) {
      if (pair.actual === one || pair.expected === one || pair.actual === other || pair.expected === other) return true;
    }
    return this.deepPath !== undefined && (this.deepPath.has(one) || this.deepPath.has(other));
  }

  /**
   * An object met before on the other side is no cycle. A part may well lie inside the whole that it came from.
   * Otherwise Node allows this only just below the top, until it has once gone deeper, and then forgets that object.
   */
  private metAgain(actual: Bag, expected: Bag, kind: number): boolean {
    this.cyclesMet++;
    const areBothMet = this.isOnPath(actual) && this.isOnPath(expected);
    if (this.partial ? this.depth > searchedDepth : this.hasNested) return areBothMet;
    for (let pair = this.current; pair !== undefined; pair = pair.outer) {
      if (pair.actual === actual || pair.expected === expected) return areBothMet;
    }
    const same = this.descend(actual, expected, kind);
    const top = this.current as Pair;
    if (this.partial || !this.hasNested) return same;
    if (top.actual === expected) top.actual = undefined;
    if (top.expected === actual) top.expected = undefined;
    return same;
  }

  /** What an object holds besides its enumerable properties. */
  private contents(actual: Bag, expected: Bag, kind: number): boolean {
    const left = actual as never;
    const right = expected as never;
    switch (kind) {
      case Kind.ordinary:
        return this.platformObjects(actual, expected);
      case Kind.array:
        return this.partial ? containsElements(this, left, right) : sameElements(this, left, right);
      case Kind.set:
        return sameSets(this, left, right);
      case Kind.map:
        return sameMaps(this, left, right);
      case Kind.date:
        return Object.is(dateTime(actual), dateTime(expected));
      case Kind.regExp:
        return (
          actual.source === expected.source &&
          actual.flags === expected.flags &&
          actual.lastIndex === expected.lastIndex
        );
      case Kind.error:
        return this.errors(actual, expected);
      case Kind.typedArray:
        return this.typedArrays(left, right);
      case Kind.dataView:
      case Kind.arrayBuffer:
      case Kind.sharedArrayBuffer:
        return this.bytes(left, right);
      case Kind.promise:
      case Kind.weakMap:
      case Kind.weakSet:
        return false;
      default:
        return kind < Kind.number || Object.is(boxOf(kind).unbox(actual), boxOf(kind).unbox(expected));
    }
  }

  private bytes(actual: Bytes, expected: Bytes): boolean {
    return this.partial ? containsBytes(actual, expected) : sameBytes(actual, expected);
  }

  private typedArrays(actual: Float64Array, expected: Float64Array): boolean {
    const isFloat = typedArrayName(actual)?.[0] === 'F';
    const byValue = isFloat ? this.loose : !this.partial && actual.length <= shortBytes;
    if (!byValue) return this.bytes(actual, expected);
    if (actual.length !== expected.length) return false;
    for (let i = 0; i < actual.length; i++) if (actual[i] !== expected[i]) return false;
    return true;
  }

  private errors(actual: Bag, expected: Bag): boolean {
    for (const field of errorFields) {
      // An enumerable one is compared with the other properties.
      if (isEnumerable(expected, field)) continue;
      const wanted = expected[field];
      if (this.partial && (wanted === undefined || (field === 'message' && wanted === ''))) continue;
      if (!this.same(actual[field], wanted)) return false;
    }
    return this.covers(Number(hasOwn(actual, 'cause')), Number(hasOwn(expected, 'cause')));
  }

  /** Objects whose state is private. */
  private platformObjects(actual: Bag, expected: Bag): boolean {
    if (isKeyObject(actual) || isKeyObject(expected)) {
      return isKeyObject(actual) && isKeyObject(expected) && (actual.equals as (other: unknown) => boolean)(expected);
    }
    if (cryptoKeys.has(actual) || cryptoKeys.has(expected)) {
      const parts = (key: Bag) => [key.extractable, key.algorithm, key.usages, cryptoKeys.get(key)];
      return this.same(parts(actual), parts(expected));
    }
    if (actual[toStringTag] === 'URL') return actual.href === expected.href;
    return this.loose || this.same(privateStateOf(actual), privateStateOf(expected));
  }

  private properties(actual: Bag, expected: Bag, kind: number): boolean {
    if (kind === Kind.array || kind === Kind.typedArray) {
      if (!mayHaveNamedKeys(actual, expected, !this.loose)) return true;
      return this.listed(actual, expected, this.loose ? stringsBesideElements : keysBesideElements);
    }
    if (!this.stringKeyed(actual, expected)) return false;
    if (this.loose || (symbolsOf(expected).length === 0 && (this.partial || symbolsOf(actual).length === 0)))
      return true;
    return this.listed(actual, expected, enumerableSymbols);
  }

  /** V8 turns the own-property test and the read of `expected` into nearly nothing inside for-in. */
  private stringKeyed(actual: Bag, expected: Bag): boolean {
    const present = keys(actual);
    let count = 0;
    for (const key in expected) {
      if (!ownProperty.call(expected, key)) continue;
      const right = expected[key];
      // Keys usually come in the same order, which saves the look-up.
      if (count >= present.length || (present[count++] !== key && !isEnumerable(actual, key))) return false;
      if (!this.same(actual[key], right)) return false;
    }
    return this.covers(present.length, count);
  }

  private listed(actual: Bag, expected: Bag, keysOf: (object: never) => Key[]): boolean {
    const wanted = keysOf(expected as never);
    if (!this.partial && keysOf(actual as never).length !== wanted.length) return false;
    return (
      wanted.length === 0 || wanted.every((key) => isEnumerable(actual, key) && this.same(actual[key], expected[key]))
    );
  }
}

export function isDeepEqual(actual: unknown, expected: unknown, strength: Strength): boolean {
  return is(actual, expected) || new Comparison(strength).same(actual, expected);
}
