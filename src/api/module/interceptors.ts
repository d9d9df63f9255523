// What may have asked to take part in loading. The loaders look here, and load the code for it only if something has.
import type { CommonJsWrapper, ModuleHandle } from './module_compiler_binding.js';

export const interceptors: {
  /** Whether module.registerHooks() has any registered. */
  hasHooks: boolean;
  /** Set while source maps are enabled. */
  noteCompiled: ((location: string, source: string, code: CommonJsWrapper | ModuleHandle) => void) | undefined;
} = { hasHooks: false, noteCompiled: undefined };
