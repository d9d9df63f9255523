// Deep equality of the members of arrays, sets and maps.
import { hasOwn, isIndex, keys } from '../intrinsics.ts';
import type { Comparison } from './comparison.ts';

function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null;
}

/** The indices that hold something, without a walk over the holes. */
function indicesOf(array: unknown[]): number[] {
  return keys(array).filter(isIndex).map(Number);
}

function sameSparseElements(comparison: Comparison, actual: unknown[], expected: unknown[], from: number): boolean {
  const indices = indicesOf(expected);
  if (indices.length !== indicesOf(actual).length) return false;
  return indices.every((i) => i < from || (hasOwn(actual, i) && comparison.same(actual[i], expected[i])));
}

export function sameElements(comparison: Comparison, actual: unknown[], expected: unknown[]): boolean {
  if (actual.length !== expected.length) return false;
  for (let i = 0; i < actual.length; i++) {
    const left = actual[i];
    const right = expected[i];
    if ((left === undefined && !hasOwn(actual, i)) || (right === undefined && !hasOwn(expected, i))) {
      return sameSparseElements(comparison, actual, expected, i);
    }
    if ((left !== right || left === 0) && !comparison.same(left, right)) return false;
  }
  return true;
}

function withoutHoles(array: unknown[]): unknown[] {
  for (let i = 0; i < array.length; i++) {
    if (array[i] === undefined && !hasOwn(array, i)) return indicesOf(array).map((index) => array[index]);
  }
  return array;
}

function isSubsequence<T>(whole: ArrayLike<T>, part: ArrayLike<T>, same: (left: T, right: T) => boolean): boolean {
  let found = 0;
  for (let i = 0; found < part.length && whole.length - i >= part.length - found; i++) {
    if (same(whole[i] as T, part[found] as T)) found++;
  }
  return found === part.length;
}

export function containsElements(comparison: Comparison, actual: unknown[], expected: unknown[]): boolean {
  if (actual.length < expected.length) return false;
  return isSubsequence(withoutHoles(actual), withoutHoles(expected), (left, right) => comparison.same(left, right));
}

function bytesOf(source: ArrayBufferView | ArrayBufferLike): ArrayLike<number> {
  if (source.byteLength === 0) return [];
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

export function containsBytes(
  actual: ArrayBufferView | ArrayBufferLike,
  expected: ArrayBufferView | ArrayBufferLike,
): boolean {
  return isSubsequence(bytesOf(actual), bytesOf(expected), (left, right) => left === right);
}

/** Gives each of `wanted` its own match among `offered`. Linear when their order is the same or reversed. */
function pairUp<T>(offered: T[], wanted: T[], same: (offer: T, want: T) => boolean): boolean {
  let first = 0;
  for (const want of wanted) {
    if (first >= offered.length) return false;
    if (same(offered[first] as T, want)) {
      first++;
      continue;
    }
    let at = offered.length - 1;
    while (at > first && !same(offered[at] as T, want)) at--;
    if (at === first) return false;
    offered.splice(at, 1);
  }
  return true;
}

export function sameSets(comparison: Comparison, actual: Set<unknown>, expected: Set<unknown>): boolean {
  if (!comparison.covers(actual.size, expected.size)) return false;
  const wanted: unknown[] = [];
  for (const member of expected) {
    if (actual.has(member)) continue;
    if (!isObject(member) && !comparison.loose) return false;
    wanted.push(member);
  }
  if (wanted.length === 0) return true;
  const offered = [...actual].filter((member) => !expected.has(member));
  return pairUp(offered, wanted, (offer, want) => comparison.same(offer, want));
}

export function sameMaps(
  comparison: Comparison,
  actual: Map<unknown, unknown>,
  expected: Map<unknown, unknown>,
): boolean {
  if (!comparison.covers(actual.size, expected.size)) return false;
  const wanted = new Map<unknown, unknown>();
  for (const entry of expected) {
    const key = entry[0];
    const value = actual.get(key);
    if ((value !== undefined || actual.has(key)) && comparison.same(value, entry[1])) continue;
    if (!isObject(key) && !comparison.loose) return false;
    wanted.set(key, entry[1]);
  }
  if (wanted.size === 0) return true;
  const offered = [...actual].filter(([key]) => wanted.has(key) || !expected.has(key));
  return pairUp(
    offered,
    [...wanted],
    (offer, want) => comparison.same(offer[0], want[0]) && comparison.same(offer[1], want[1]),
  );
}
