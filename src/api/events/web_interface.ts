// What Web IDL asks of a class beyond what `class` gives it.
import { lazy } from '../../engine/lazy.ts';

const inspection = lazy(() => import('../util/inspect.ts'));

export const asyncIteratorPrototype: object = Object.getPrototypeOf(
  Object.getPrototypeOf(async function* () {}).prototype,
);

/** Web IDL's conversion. A template alone calls a built-in even for a string. */
export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : `${value}`);

/** Makes the named members enumerable, and tags instances with the class's name. */
export function defineInterface(Class: { name: string; prototype: object }): void {
  for (const key of Object.getOwnPropertyNames(Class.prototype)) {
    if (key !== 'constructor') Object.defineProperty(Class.prototype, key, { enumerable: true });
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}

export function defineConstants(holders: object[], constants: Record<string, number>): void {
  for (const holder of holders) {
    for (const [name, value] of Object.entries(constants))
      Object.defineProperty(holder, name, { value, enumerable: true });
  }
}

export interface InspectDepth {
  depth?: number | null;
}

/** Shows an object whose state is private, as its class's name and the given fields. */
export function showFields(object: object, fields: object, depth: number, options: InspectDepth): string {
  const { name } = object.constructor;
  if (depth < 0) return name;
  const inner = { ...options, depth: Number.isInteger(options.depth) ? (options.depth as number) - 1 : options.depth };
  return `${name} ${inspection().inspect(fields, inner as never)}`;
}
