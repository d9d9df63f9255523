// console.table.
import { validateArray } from '../../engine/validate.ts';
import { type InspectOptions, inspect } from '../util/inspect.ts';
import type { Bag } from '../util/intrinsics.ts';
import { getStringWidth } from '../util/string_width.ts';
import { isMap, isMapIterator, isSet, isSetIterator, isTypedArray } from '../util/types.ts';
import { previewEntries } from '../util/values_binding.js';

/** A heading, then a cell for each row. A hole is an empty cell. */
type Column = [heading: string, cells: string[]];
type Show = (value: unknown) => string;

function draw(columns: Column[]): string {
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((widest, cell) => Math.max(widest, getStringWidth(cell)), getStringWidth(heading)),
  );
  const rule = (left: string, middle: string, right: string) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const row = (cells: string[]) =>
    `│ ${cells.map((cell, i) => cell + ' '.repeat((widths[i] as number) - getStringWidth(cell))).join(' │ ')} │`;
  const body = (columns[0] as Column)[1].map((_, y) => row(columns.map(([, cells]) => cells[y] ?? '')));
  return [
    rule('┌', '┬', '┐'),
    row(columns.map(([heading]) => heading)),
    rule('├', '┼', '┤'),
    ...body,
    rule('└', '┴', '┘'),
  ].join('\n');
}

/** An iterator is looked at without being advanced. */
function collectionColumns(data: object, show: Show): Column[] | undefined {
  let items: unknown[];
  let paired = false;
  if (isMap(data)) [items, paired] = [[...data].flat(), true];
  else if (isMapIterator(data)) [items, paired] = previewEntries(data);
  else if (isSet(data)) items = [...data];
  else if (isSetIterator(data)) [items] = previewEntries(data);
  else return undefined;
  const cells = items.map(show);
  const values = paired ? cells.filter((_, i) => i % 2 === 1) : cells;
  const keys: Column[] = paired ? [['Key', cells.filter((_, i) => i % 2 === 0)]] : [];
  return [['(iteration index)', values.map((_, i) => show(i))], ...keys, ['Values', values]];
}

function recordColumns(data: Bag, properties: string[] | undefined, show: Show): Column[] {
  const index = Object.keys(data);
  const byName: Record<string, string[]> = Object.create(null);
  const primitives: string[] = [];
  for (const [y, key] of index.entries()) {
    const row = data[key];
    const isRecord = Object(row) === row;
    if (!isRecord && properties === undefined) primitives[y] = show(row);
    for (const name of properties ?? (isRecord ? Object.keys(row as Bag) : [])) {
      const cells = (byName[name] ??= []);
      if (isRecord && Object.hasOwn(row as Bag, name)) cells[y] = show((row as Bag)[name]);
    }
  }
  const columns: Column[] = [['(index)', index], ...Object.entries(byName)];
  return primitives.length > 0 ? [...columns, ['Values', primitives]] : columns;
}

/** Undefined for data that has no rows. */
export function tabulate(data: unknown, properties: unknown, options: InspectOptions | undefined): string | undefined {
  if (properties !== undefined) validateArray(properties, 'properties');
  if (typeof data !== 'object' || data === null) return undefined;
  const show: Show = (value) => {
    const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value) && !isTypedArray(value);
    return inspect(value, {
      depth: isRecord && Object.keys(value).length > 2 ? -1 : 0,
      maxArrayLength: 3,
      breakLength: Infinity,
      ...options,
    });
  };
  return draw(collectionColumns(data, show) ?? recordColumns(data as Bag, properties as string[] | undefined, show));
}
