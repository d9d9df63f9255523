// Some packages load a builtin that they call only on rare paths. So one that rondo lacks still loads,
// and each of its functions throws.
import { notBuilt } from '../../engine/errors.ts';

/** `names` is separated by spaces. */
export function unbuiltFunctions(module: string, names: string): Record<string, () => never> {
  const functions: Record<string, () => never> = {};
  for (const name of names.split(/\s+/)) {
    functions[name] = function unavailable() {
      throw notBuilt(`${module}.${name}`);
    };
  }
  return functions;
}
