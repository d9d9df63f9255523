// How the REPL shows values and errors.
import { inspect } from '../util/inspect.ts';
import { isNativeError } from '../util/types.ts';

/** The default of every REPL. Programs change its `options`, or assign inspect.replDefaults. */
export const writer = Object.assign((value: unknown): string => inspect(value, writer.options), {
  options: { ...(Reflect.get(inspect, 'defaultOptions') as object), colors: false, showProxy: true },
});

Object.defineProperty(inspect, 'replDefaults', {
  get: () => writer.options,
  set: (options: object) => Object.assign(writer.options, options),
  enumerable: true,
  configurable: true,
});

/** The error loses the REPL's own frames. */
export function uncaughtText(error: unknown, write: (value: unknown) => string): string {
  if (isNativeError(error) && typeof error.stack === 'string') {
    const stack = error.stack.replace(/^REPL\d+:\d+\n/, '').replace(/\n {4}at (REPL\d+|.*node:internal)[\s\S]*/, '');
    Reflect.set(error, 'stack', stack);
  }
  const text = write(error).replace(/^\[([\s\S]*)\]( \{[\s\S]*)?$/, isNativeError(error) ? '$1$2' : '$&');
  return `Uncaught${/^.*\n *\^/.test(text) ? '\n' : ' '}${text}\n`;
}
