// Wraps a function or class so that its first use warns.
import { type AnyFunction, validateString } from '../../engine/validate.ts';
import { emitWarning, warnDeprecated } from '../../engine/warnings.ts';
import { process } from '../process/process.ts';

export function deprecate<Fn extends AnyFunction>(
  fn: Fn,
  message: string,
  code?: string,
  { modifyPrototype = true } = {},
): Fn {
  if (code !== undefined) validateString(code, 'code');
  let warned = false;

  function deprecated(this: unknown, ...args: unknown[]): unknown {
    if (!warned && !(process as { noDeprecation?: boolean }).noDeprecation) {
      warned = true;
      if (code === undefined) emitWarning(message, 'DeprecationWarning');
      else warnDeprecated(code, message);
    }
    return new.target ? Reflect.construct(fn, args, new.target) : Reflect.apply(fn, this, args);
  }

  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, fn);
    if (fn.prototype) deprecated.prototype = fn.prototype;
    Object.defineProperty(deprecated, 'length', { value: fn.length });
  }
  return deprecated as unknown as Fn;
}
