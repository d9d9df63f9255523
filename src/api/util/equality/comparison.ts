// Deep equality in its four strengths. One Comparison serves one question, and tracks the cycles met on the way.
import {
  type Bag,
  boxOf,
  dateTime,
  enumerableKeys,
  getPrototypeOf,
  hasOwn,
  isEnumerable,
  type Key,
  keys,
  objectTag,
  typedArrayName,
} from '../intrinsics.ts';
import { cryptoKeys, isKeyObject } from '../key_brands.ts';
import { Kind } from '../kinds.ts';
import { kindOf, namedKeys, proxyParts, sameBytes } from '../values_binding.js';
import { containsBytes, containsElements, sameElements, sameMaps, sameSets } from './collections.ts';

/**
 * loose: primitives by ==, without prototypes or symbols. strict: by Object.is, with both.
 * classless: strict without prototypes. partial: classless, and `actual` may hold more than `expected`.
 */
export type Strength = 'loose' | 'strict' | 'classless' | 'partial';

type Bytes = ArrayBufferView | ArrayBufferLike;

const objectPrototype = Object.prototype;
const errorFields = ['message', 'name', 'cause', 'errors'];
// Up to this length a loop is quicker than a call into C++.
const shortBytes = 32;

/** A proxy is compared through its traps, as an array or an ordinary object. */
function kindFor(value: object): number {
  if (Array.isArray(value)) return Kind.array;
  const kind = kindOf(value);
  if (kind === Kind.ordinary || kind === Kind.proxy) return value instanceof Error ? Kind.error : Kind.ordinary;
  return kind;
}

function sameClass(actual: Bag, expected: Bag): boolean {
  if (getPrototypeOf(actual) === getPrototypeOf(expected)) return true;
  const maker = actual.constructor;
  return maker !== undefined && maker === expected.constructor && !hasOwn(actual, 'constructor');
}

function sameTag(actual: Bag, expected: Bag): boolean {
  const tag = actual[Symbol.toStringTag];
  return tag === expected[Symbol.toStringTag] || objectTag(actual) === objectTag(expected);
}

export class Comparison {
  readonly loose: boolean;
  readonly partial: boolean;
  private readonly checksClass: boolean;
  // The objects being compared further up, on each side.
  private readonly actualPath: object[] = [];
  private readonly expectedPath: object[] = [];

  constructor(strength: Strength) {
    this.loose = strength === 'loose';
    this.partial = strength === 'partial';
    this.checksClass = strength === 'strict';
  }

  same(actual: unknown, expected: unknown): boolean {
    if (actual === expected) return actual !== 0 || this.loose || Object.is(actual, expected);
    if (typeof actual === 'object' && actual !== null) {
      return typeof expected === 'object' && expected !== null && this.objects(actual as Bag, expected as Bag);
    }
    if (Number.isNaN(actual)) return Number.isNaN(expected);
    // biome-ignore lint/suspicious/noDoubleEquals: loose equality is ==
    return this.loose && (typeof expected !== 'object' || expected === null) && actual == expected;
  }

  /** `have` items are enough to match `want`. */
  covers(have: number, want: number): boolean {
    return this.partial ? have >= want : have === want;
  }

  private objects(actual: Bag, expected: Bag): boolean {
    const kind = kindFor(actual);
    if (
      kind !== kindFor(expected) ||
      (this.checksClass && !sameClass(actual, expected)) ||
      !sameTag(actual, expected)
    ) {
      return false;
    }
    const { actualPath, expectedPath } = this;
    // A cycle ends the walk, and matches only another cycle.
    const actualLoops = actualPath.includes(actual);
    const expectedLoops = expectedPath.includes(expected);
    if (actualLoops || expectedLoops) return actualLoops === expectedLoops;
    actualPath.push(actual);
    expectedPath.push(expected);
    const same = this.contents(actual, expected, kind) && this.properties(actual, expected, kind);
    actualPath.pop();
    expectedPath.pop();
    return same;
  }

  /** What an object holds besides its enumerable properties. */
  private contents(actual: Bag, expected: Bag, kind: number): boolean {
    const [left, right] = [actual as never, expected as never];
    switch (kind) {
      case Kind.ordinary:
        return getPrototypeOf(actual) === objectPrototype || this.platformObjects(actual, expected);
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
        return typedArrayName(actual) === typedArrayName(expected) && this.typedArrays(left, right);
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
    const isFloat = typedArrayName(actual)?.startsWith('Float');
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
    return actual[Symbol.toStringTag] !== 'URL' || actual.href === expected.href;
  }

  private keysOf(object: object, kind: number): Key[] {
    if (kind !== Kind.array && kind !== Kind.typedArray) return this.loose ? keys(object) : enumerableKeys(object);
    let named: Key[];
    if (kind === Kind.array && proxyParts(object) !== undefined) {
      named = enumerableKeys(object).filter((key) => typeof key === 'symbol' || `${Number(key) >>> 0}` !== key);
    } else {
      named = namedKeys(object, false);
    }
    return this.loose ? named.filter((key) => typeof key === 'string') : named;
  }

  private properties(actual: Bag, expected: Bag, kind: number): boolean {
    const wanted = this.keysOf(expected, kind);
    const present = this.partial ? wanted : this.keysOf(actual, kind);
    if (present.length !== wanted.length) return false;
    for (let i = 0; i < wanted.length; i++) {
      const key = wanted[i] as Key;
      // Keys usually come in the same order, which saves the look-up.
      if ((this.partial || present[i] !== key) && !isEnumerable(actual, key)) return false;
      if (!this.same(actual[key], expected[key])) return false;
    }
    return true;
  }
}

export function isDeepEqual(actual: unknown, expected: unknown, strength: Strength): boolean {
  return new Comparison(strength).same(actual, expected);
}
