// V8 cannot be interrupted inside JSON.parse, JSON.stringify or gc(), so these wrappers take the sample on
// the way out, while the caller is still on the stack (see detector.h).
import { replaceBuiltin } from '../../engine/replace_builtin.ts';
import { hideFramesOf } from '../../engine/stack_trace.ts';
import { builtinReturned } from './stalls_binding.js';

type Builtin = (...args: unknown[]) => unknown;

/** StallDetector::Signals. */
const signals = new Int32Array(new SharedArrayBuffer(8));
const wantsSample = 0;
const runningBuiltin = 1;

function watch(owner: object, name: string, number: number): void {
  const original: Builtin | undefined = Reflect.get(owner, name);
  if (original === undefined) return;
  replaceBuiltin(owner, name, (...args) => {
    const outer = signals[runningBuiltin];
    signals[runningBuiltin] = number;
    try {
      return Reflect.apply(original, owner, args);
    } finally {
      if (signals[wantsSample] !== 0) builtinReturned(number);
      signals[runningBuiltin] = outer;
    }
  });
}

/** Gives the signals. */
export function watchBuiltins(): Int32Array {
  hideFramesOf('node:internal/observe/stalls/json_calls');
  watch(JSON, 'parse', 1);
  watch(JSON, 'stringify', 2);
  watch(globalThis, 'gc', 3);
  return signals;
}
