// Node keeps some web classes' state under symbols, so a strict comparison sees it. Here it is private, and is read
// through the getters.
import type { Bag } from '../intrinsics.ts';

const gettersByTag = new Map<unknown, string[]>([
  ['Blob', ['size', 'type']],
  ['File', ['size', 'type', 'name', 'lastModified']],
  ['Event', ['type']],
  ['CustomEvent', ['type', 'detail']],
  ['TextDecoder', ['encoding', 'fatal', 'ignoreBOM']],
  ['ReadableStream', ['locked']],
  ['WritableStream', ['locked']],
]);

/** Undefined for any other object, and for one that only has such a class's prototype. */
export function privateStateOf(object: Bag): unknown[] | undefined {
  try {
    return gettersByTag.get(object[Symbol.toStringTag])?.map((name) => object[name]);
  } catch {
    return undefined;
  }
}
