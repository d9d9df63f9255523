// The exit code, and the events on the way out.
import { runMicrotasks } from '../../engine/engine_binding.js';
import { runExitHooks, runLoopDrainedHooks } from '../../engine/lifecycle.ts';
import { discardTicks } from '../../engine/ticks.ts';
import { validateInteger } from '../../engine/validate.ts';
import { exitNow } from './process_binding.js';
import { process } from './process_object.ts';
import { role } from './role.ts';

let exitCode: number | undefined;

export const exitCodeProperty: PropertyDescriptor = {
  enumerable: true,
  get: () => exitCode,
  set(code: unknown) {
    if (code === undefined || code === null) {
      exitCode = undefined;
      return;
    }
    const number = typeof code === 'string' && code !== '' && !Number.isNaN(Number(code)) ? Number(code) : code;
    validateInteger(number, 'code');
    exitCode = number | 0;
  },
};

export function emitExit(): void {
  if (process._exiting) return;
  process._exiting = true;
  process.emit('exit', exitCode ?? 0);
}

export function reallyExit(code: number): never {
  runExitHooks();
  return (role.exit ?? exitNow)(code | 0);
}

export function exit(code?: number | string | null): never {
  if (code !== undefined) process.exitCode = code;
  emitExit();
  // Through the property, which packages such as signal-exit wrap.
  return process.reallyExit(exitCode ?? 0);
}

// The runtime calls these three in turn once the loop is empty.

export function emitBeforeExit(): void {
  process.emit('beforeExit', exitCode ?? 0);
}

export function emitNaturalExit(): void {
  runLoopDrainedHooks();
  emitExit();
  // The listeners' microtasks run, but not their ticks.
  runMicrotasks();
  discardTicks();
}

export function finishExit(): number {
  runExitHooks();
  return exitCode ?? 0;
}
