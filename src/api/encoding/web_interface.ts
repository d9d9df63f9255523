// What makes a class look like a Web IDL interface.
import { lazy } from '../../engine/lazy.ts';

export { defineInterface } from '../events/web_interface.ts';

const util = lazy(() => import('../util/inspect.ts'));

/** For an inspect hook: shows attributes, which are getters, as if they were data. */
export function showFields(name: string, fields: object, depth: number, options: object): string {
  return depth < 0 ? `[${name}]` : `${name} ${util().inspect(fields, options)}`;
}
