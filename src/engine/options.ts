// The command line and NODE_OPTIONS. Read an option where it is used, never at the top of a module:
// a module may be evaluated when the snapshot is built.
import { optionValues } from './engine_binding.js';

export { optionValues };

export function hasFlag(name: string): boolean {
  return optionValues(name).length > 0;
}

/** The last value given. */
export function optionValue(name: string): string | undefined {
  return optionValues(name).at(-1);
}
