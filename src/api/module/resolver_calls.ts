// What goes with every call to the resolver: its flags, and the deprecation warnings that it collects.
import { emitWarning } from '../../engine/warnings.ts';
import { takeDeprecations } from './module_resolver_binding.js';

export const PRESERVE_SYMLINKS = 1;
/** Lets the resolver return the source of a script that it has not seen before. */
export const WILL_LOAD = 2;
/** Searches the parent's folder or its node_modules folders, instead of the paths given. */
export const FROM_PARENT = 4;

export function emitResolverWarnings(): void {
  const deprecations = takeDeprecations();
  if (deprecations === undefined) return;
  for (const [code, message] of deprecations) emitWarning(message, 'DeprecationWarning', code);
}
