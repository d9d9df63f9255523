// inspect's options. They are apart from inspect so that console can honour the defaults without loading it.
import { keys } from '../intrinsics.ts';

export type Stylize = (text: string, style: string) => string;

export interface Settings {
  showHidden: boolean;
  depth: number | null;
  colors: boolean;
  customInspect: boolean;
  showProxy: boolean;
  maxArrayLength: number | null;
  maxStringLength: number | null;
  breakLength: number;
  compact: number | boolean;
  sorted: boolean | ((left: string, right: string) => number);
  getters: boolean | 'get' | 'set';
  numericSeparator: boolean;
  stylize?: Stylize;
}

export type InspectOptions = Partial<Settings>;

export const defaults: Settings = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

/** Options that inspect does not know are kept, for custom inspectors. */
export function overlay(given: InspectOptions): Settings {
  const settings = { ...defaults };
  for (const key of keys(given) as 'depth'[]) settings[key] = given[key] as number;
  return settings;
}
