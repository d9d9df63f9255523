// util.format. It is in the snapshot with console, so plain primitives are written here without loading inspect.
import { invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { defaults, type InspectOptions } from './inspect/options.ts';

const inspection = lazy(() => import('./inspect.ts'));
const conversions = lazy(() => import('./format_objects.ts'));

const percent = 0x25;
const briefly: InspectOptions = { compact: 3, colors: false, depth: 0 };

function show(value: unknown, options: InspectOptions | undefined): string {
  if (options === undefined && !defaults.colors && !defaults.numericSeparator) {
    if (typeof value === 'number' && value !== 0) return `${value}`;
    if (Object.is(value, 0) || typeof value === 'boolean' || value === undefined || value === null) return `${value}`;
  }
  return inspection().inspect(value, options);
}

/** Numbers that a directive asks for are never coloured. */
function showNumber(value: number | bigint, options: InspectOptions | undefined): string {
  if (typeof value === 'number' && !(options?.numericSeparator ?? defaults.numericSeparator)) {
    return Object.is(value, -0) ? '-0' : `${value}`;
  }
  return inspection().inspect(value, { ...options, colors: false });
}

/** Undefined if the letter is no directive. */
function convert(letter: string, value: unknown, options: InspectOptions | undefined): string | undefined {
  switch (letter) {
    case 's':
      if (typeof value === 'string') return value;
      if (typeof value === 'number' || typeof value === 'bigint') return showNumber(value, options);
      if (typeof value !== 'object' || value === null || conversions().hasOwnWording(value)) return String(value);
      return inspection().inspect(value, options === undefined ? briefly : { ...options, ...briefly });
    case 'd':
      if (typeof value === 'symbol') return 'NaN';
      return showNumber(typeof value === 'bigint' ? value : Number(value), options);
    case 'i':
      if (typeof value === 'symbol') return 'NaN';
      // biome-ignore lint/correctness/useParseIntRadix: %i reads "0x10" as 16
      return showNumber(typeof value === 'bigint' ? value : Number.parseInt(value as string), options);
    case 'f':
      return typeof value === 'symbol' ? 'NaN' : showNumber(Number.parseFloat(value as string), options);
    case 'j':
      return conversions().json(value);
    case 'o':
      return inspection().inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
    case 'O':
      return inspection().inspect(value, options);
    case 'c':
      return '';
    default:
      return undefined;
  }
}

export function formatList(options: InspectOptions | undefined, values: readonly unknown[]): string {
  if (values.length === 0) return '';
  const template = values[0];
  if (typeof template === 'string' && values.length === 1) return template;
  let text = '';
  let next = 1;
  if (typeof template === 'string') {
    let copied = 0;
    for (let at = template.indexOf('%'); at >= 0 && at + 1 < template.length; at = template.indexOf('%', at + 2)) {
      let piece: string | undefined = '%';
      if (template.charCodeAt(at + 1) !== percent) {
        piece = next < values.length ? convert(template[at + 1] as string, values[next], options) : undefined;
        if (piece === undefined) continue;
        next++;
      }
      text += template.slice(copied, at) + piece;
      copied = at + 2;
    }
    text += template.slice(copied);
  } else {
    text = show(template, options);
  }
  for (; next < values.length; next++) {
    const value = values[next];
    text += ` ${typeof value === 'string' ? value : show(value, options)}`;
  }
  return text;
}

export function format(...values: unknown[]): string {
  return formatList(undefined, values);
}

export function formatWithOptions(inspectOptions: InspectOptions, ...values: unknown[]): string {
  if (typeof inspectOptions !== 'object' || inspectOptions === null)
    throw invalidArgType('inspectOptions', 'object', inspectOptions);
  return formatList(inspectOptions, values);
}
