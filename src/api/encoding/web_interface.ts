// What makes a class look like a Web IDL interface.
import { lazy } from '../../engine/lazy.ts';

const util = lazy(() => import('../util/inspect.ts'));

/** Makes the members enumerable, and the class's name its instances' tag. */
export function defineInterface({ name, prototype }: { name: string; prototype: object }): void {
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
}

/** For an inspect hook: shows attributes, which are getters, as if they were data. */
export function showFields(name: string, fields: object, depth: number, options: object): string {
  return depth < 0 ? `[${name}]` : `${name} ${util().inspect(fields, options)}`;
}
