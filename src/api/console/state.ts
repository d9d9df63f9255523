// What one console remembers, and how it turns values into indented lines.
import { formatList } from '../util/format.ts';
import type { InspectOptions } from '../util/inspect/options.ts';
import type { Outlet } from './outlet.ts';

const inColor: InspectOptions = { colors: true };

function allStrings(values: readonly unknown[]): boolean {
  for (let i = 0; i < values.length; i++) if (typeof values[i] !== 'string') return false;
  // %o and %O colour even a string.
  return values.length < 2 || !(values[0] as string).includes('%');
}

export class ConsoleState {
  readonly out: Outlet;
  readonly err: Outlet;
  readonly counts = new Map<string, number>();
  /** When each timer started, in milliseconds. */
  readonly timers = new Map<string, number>();
  ignoreErrors = true;
  colorMode: boolean | 'auto' = 'auto';
  /** The same for both streams, or by stream. */
  inspectOptions: InspectOptions | Map<object, InspectOptions> | undefined = undefined;
  groupWidth = 2;
  indentation = '';

  constructor(out: Outlet, err: Outlet) {
    this.out = out;
    this.err = err;
  }

  optionsFor(outlet: Outlet): InspectOptions | undefined {
    const colors = this.colorMode === 'auto' ? outlet.wantsColor() : this.colorMode;
    const given = this.inspectOptions instanceof Map ? this.inspectOptions.get(outlet.stream) : this.inspectOptions;
    if (given === undefined) return colors ? inColor : undefined;
    return given.colors === undefined ? { ...given, colors } : given;
  }

  format(outlet: Outlet, values: readonly unknown[]): string {
    return formatList(allStrings(values) ? undefined : this.optionsFor(outlet), values);
  }

  writeLine(outlet: Outlet, text: string): void {
    const { indentation } = this;
    const indented = indentation === '' ? text : indentation + text.replaceAll('\n', `\n${indentation}`);
    outlet.write(`${indented}\n`, this.ignoreErrors);
  }

  print(outlet: Outlet, values: readonly unknown[]): void {
    this.writeLine(outlet, this.format(outlet, values));
  }
}
