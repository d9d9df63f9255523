// Where text ends on a terminal that wraps, given wide characters, tabs and escape sequences.
import { getStringWidth, stripVTControlCharacters } from '../util/string_width.ts';

export interface Position {
  cols: number;
  rows: number;
}

export function endOf(text: string, columns: number, tabSize: number): Position {
  let finishedRows = 0;
  let width = 0;
  for (const character of stripVTControlCharacters(text)) {
    if (character === '\n') {
      finishedRows += Math.ceil(width / columns) || 1;
      width = 0;
    } else if (character === '\t') {
      width += tabSize - (width % tabSize);
    } else {
      const cells = getStringWidth(character);
      // A wide character does not straddle two rows.
      width += cells === 2 && (width + 1) % columns === 0 ? 3 : cells;
    }
  }
  const cols = width % columns;
  return { cols, rows: finishedRows + (width - cols) / columns };
}

/** Lays completions out in columns. An empty string starts a new group. */
export function tabulate(items: string[], columns: number): string {
  const widths = items.map((item) => getStringWidth(item));
  const cell = widths.reduce((widest, width) => Math.max(widest, width), 0) + 2;
  const perRow = Number.isFinite(columns) ? Math.floor(columns / cell) || 1 : 1;
  let table = '\r\n';
  let inRow = 0;
  let padding = 0;
  for (const [index, item] of items.entries()) {
    if (item === '' || inRow === perRow) {
      table += '\r\n';
      inRow = padding = 0;
    }
    if (item === '') {
      table += '\r\n';
      continue;
    }
    table += ' '.repeat(padding) + item;
    padding = cell - (widths[index] as number);
    inRow++;
  }
  return inRow > 0 ? `${table}\r\n\r\n` : table;
}
