// node:vm.
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { hasFlag } from '../../engine/options.ts';
import { validateObject, validateOneOf } from '../../engine/validate.ts';
import { warnExperimental } from '../../engine/warnings.ts';
import { setImmediate } from '../timers/immediates.ts';
import { clearInterval, setInterval } from '../timers/timeouts.ts';
import { createContext, DONT_CONTEXTIFY, isContext } from './contexts.ts';
import { USE_MAIN_CONTEXT_DEFAULT_LOADER } from './dynamic_import.ts';
import { compileFunction, createScript, runInContext, runInNewContext, runInThisContext, Script } from './script.ts';
import { startMeasuringMemory } from './vm_binding.js';

const modules = lazy(() => import('./module.ts'));

function measureMemory(options: object = {}): Promise<object> {
  warnExperimental('vm.measureMemory');
  validateObject(options, 'options');
  const { mode = 'summary', execution = 'default' } = options as { mode?: unknown; execution?: unknown };
  validateOneOf(mode, 'options.mode', ['summary', 'detailed']);
  validateOneOf(execution, 'options.execution', ['default', 'eager']);
  const measured = startMeasuringMemory(mode === 'detailed', execution === 'eager');
  // V8 reports from tasks of its own, which keep no loop alive. A lazy measurement waits for a collection that may never come.
  if (execution === 'eager') {
    const keepAlive = setInterval(() => {}, 1000);
    void measured.then(() => clearInterval(keepAlive));
  } else {
    setImmediate(() => {});
  }
  return measured;
}

const vm = {
  Script,
  createContext,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  measureMemory,
  constants: Object.freeze({ __proto__: null, USE_MAIN_CONTEXT_DEFAULT_LOADER, DONT_CONTEXTIFY }),
};

// Programs test for these to learn whether the flag is set. The flag can be read here: this file is not in the snapshot.
if (hasFlag('--experimental-vm-modules')) {
  defineLazy(vm, {
    Module: () => modules().Module,
    SourceTextModule: () => modules().SourceTextModule,
    SyntheticModule: () => modules().SyntheticModule,
  });
}

export default vm;
