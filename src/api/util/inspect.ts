// util.inspect. Many programs want only `inspect.custom`, so the printer loads with the first call.
import { lazy } from '../../engine/lazy.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import { validateObject } from '../../engine/validate.ts';
import { defaults, type InspectOptions, overlay, type Settings } from './inspect/options.ts';
import { publishPaletteOn } from './inspect/palette.ts';

export type { InspectOptions };

const printer = lazy(() => import('./inspect/printer.ts'));

/** The old signature: inspect(value, showHidden, depth, colors). */
function positional(options: InspectOptions | boolean | undefined, depth: unknown, colors: unknown): InspectOptions {
  return {
    ...(depth === undefined ? {} : { depth: depth as number }),
    ...(colors === undefined ? {} : { colors: colors as boolean }),
    ...(typeof options === 'boolean' ? { showHidden: options } : options),
  };
}

export function inspect(value: unknown, options?: InspectOptions | boolean, ...rest: unknown[]): string {
  let settings: Settings = defaults;
  if (rest.length > 0 || typeof options === 'boolean') settings = overlay(positional(options, rest[0], rest[1]));
  else if (options) settings = overlay(options);
  return new (printer().Printer)(settings).value(value, 0);
}

inspect.custom = inspectCustom;

Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaults,
  set(options: unknown) {
    validateObject(options, 'options');
    Object.assign(defaults, options);
  },
});

publishPaletteOn(inspect);
