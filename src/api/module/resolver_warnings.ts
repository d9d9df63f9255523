// The deprecation warnings that the resolver collects as it goes.
import { emitWarning } from '../../engine/warnings.ts';
import { takeDeprecations } from './module_resolver_binding.js';

export function emitResolverWarnings(): void {
  const deprecations = takeDeprecations();
  if (deprecations === undefined) return;
  for (const [code, message] of deprecations) emitWarning(message, 'DeprecationWarning', code);
}
