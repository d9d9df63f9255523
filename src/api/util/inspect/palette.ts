// inspect.colors and inspect.styles, which programs may change at any time.
import { lazy } from '../../../engine/lazy.ts';

const regExpColors = lazy(() => import('./regexp_colors.ts'));

export type Color = [open: number, close: number];

const hues = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];

export const colors: Record<string, Color | undefined> = Object.create(null);

function addHues(name: (hue: string) => string, first: number, close: number, blackName = name('Black')): void {
  for (const [i, hue] of hues.entries()) colors[i === 0 ? blackName : name(hue)] = [first + i, close];
}

Object.assign(colors, {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
});
addHues((hue) => hue.toLowerCase(), 30, 39);
addHues((hue) => `bg${hue}`, 40, 49);
Object.assign(colors, { framed: [51, 54], overlined: [53, 55] });
addHues((hue) => `${hue.toLowerCase()}Bright`, 90, 39, 'gray');
addHues((hue) => `bg${hue}Bright`, 100, 49, 'bgGray');

const aliases = {
  gray: ['grey', 'blackBright'],
  bgGray: ['bgGrey', 'bgBlackBright'],
  dim: ['faint'],
  strikethrough: ['crossedout', 'strikeThrough', 'crossedOut'],
  hidden: ['conceal'],
  inverse: ['swapColors', 'swapcolors'],
  doubleunderline: ['doubleUnderline'],
};
for (const [name, others] of Object.entries(aliases)) {
  const alias = {
    get: () => colors[name],
    set(color: Color) {
      colors[name] = color;
    },
    configurable: true,
  };
  for (const other of others) Object.defineProperty(colors, other, alias);
}

export const regExpHues: readonly string[] = ['green', 'red', 'yellow', 'cyan', 'magenta'];

function highlightRegExp(source: string): string {
  return regExpColors().highlight(source, highlightRegExp.colors);
}
highlightRegExp.colors = [...regExpHues];

export const styles: Record<string, string | ((text: string) => string) | undefined> = Object.assign(
  Object.create(null),
  {
    special: 'cyan',
    number: 'yellow',
    bigint: 'yellow',
    boolean: 'yellow',
    undefined: 'grey',
    null: 'bold',
    string: 'green',
    symbol: 'green',
    date: 'magenta',
    regexp: highlightRegExp,
    module: 'underline',
  },
);

/** Programs also replace the tables whole, so they are read from the object that publishes them. */
export let palette = { colors, styles };

export function publishPaletteOn(owner: object): void {
  palette = Object.assign(owner, palette);
}

export function paint(text: string, colorName: string): string {
  const color = palette.colors[colorName];
  return color === undefined ? text : `\x1b[${color[0]}m${text}\x1b[${color[1]}m`;
}

export function withColor(text: string, styleName: string): string {
  const style = palette.styles[styleName];
  if (style === undefined) return text;
  return typeof style === 'function' ? style(text) : paint(text, style);
}

export function withoutColor(text: string): string {
  return text;
}
