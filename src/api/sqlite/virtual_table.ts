// createModule(): a table whose rows come from an iterable.
import { asFunction, asObject, flag, isObject, mustBe, wrongType, wrongValue } from './errors.ts';
import type { Link } from './link.ts';
import { defineModule, type Scan } from './virtual_table_binding.js';

const types = ['INTEGER', 'TEXT', 'REAL', 'BLOB', 'ANY'];

function readColumn(column: unknown): { declaration: string; isHidden: boolean } {
  if (!isObject(column)) throw wrongType('Each column in "options.columns" must be an object.');
  const { name, type, hidden = false } = column;
  if (typeof name !== 'string') throw wrongType('The column "name" property must be a string.');
  if (typeof type !== 'string') throw wrongType('The column "type" property must be a string.');
  if (!types.includes(type)) {
    throw wrongValue(`The column "type" property must be one of 'INTEGER', 'TEXT', 'REAL', 'BLOB', or 'ANY'.`);
  }
  if (typeof hidden !== 'boolean') throw wrongType('The column "hidden" property must be a boolean.');
  return { declaration: `"${name.replaceAll('"', '""')}" ${type}${hidden ? ' HIDDEN' : ''}`, isHidden: hidden };
}

/** The program's rows leave out the hidden columns. */
function scanOf(source: unknown, isHidden: boolean[]): Scan | string {
  if (!isObject(source)) return 'The "options.rows" function must return an iterable object';
  const open: unknown = Reflect.get(source, Symbol.iterator);
  const iterator: unknown = typeof open === 'function' ? Reflect.apply(open, source, []) : source;
  if (!isObject(iterator)) return `The "options.rows" iterable's Symbol.iterator method must return an object`;
  const { next } = iterator;
  if (typeof next !== 'function') return 'The "options.rows" iterator must have a next() method';
  return (ends) => {
    if (ends) return void (typeof iterator.return === 'function' && iterator.return());
    const step: unknown = Reflect.apply(next, iterator, []);
    if (!isObject(step)) return `The "options.rows" iterator's next() method must return an object`;
    if (step.done) return undefined;
    const { value } = step;
    const row: unknown[] = [];
    for (let i = 0, given = 0; i < isHidden.length; i++)
      row[i] = !isHidden[i] && isObject(value) ? value[given++] : null;
    return row;
  };
}

export function createModule(link: Link, name: string, given: unknown): void {
  const options = asObject(given, 'options');
  const listed = options.columns;
  if (!Array.isArray(listed)) throw wrongType(mustBe('options.columns', 'an array'));
  if (listed.length === 0) throw wrongValue('The "options.columns" array must not be empty.');
  const rows = asFunction(options.rows, 'options.rows');
  const isDirectOnly = flag(options, 'directOnly');
  const integers = flag(options, 'useBigIntArguments') ? 1 : 0;
  const columns = Array.from(listed, readColumn);
  const isHidden = columns.map((column) => column.isHidden);
  const schema = `CREATE TABLE x(${columns.map((column) => column.declaration).join()})`;
  const hiddenColumns = [...isHidden.keys()].filter((i) => isHidden[i]);
  const startScan = (...parameters: unknown[]) => scanOf(Reflect.apply(rows, undefined, parameters), isHidden);
  defineModule(link.ready(), name, schema, hiddenColumns, isDirectOnly, integers, startScan);
  // Tables and statements go on using a module that has been replaced.
  link.callbacks.set(startScan, startScan);
}
