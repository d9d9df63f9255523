// Runs a prepared statement, for both Statement and the tag store.
import { isAnyArrayBuffer } from '../util/types.ts';
import { checkInternal, internal, isObject, type Options } from './errors.ts';
import { keepWith, type Link, showMethods } from './link.ts';
import { Parameters } from './parameters.ts';
import { type Row, type Shape, shapeOf } from './rows.ts';
import {
  abandon,
  type Cells,
  columnNames,
  execute,
  hasNames,
  openNotes,
  parameterNames,
  prepare,
  resume,
  type StatementHandle,
  setBlankRow,
  setIntegers,
} from './statement_binding.js';

export interface Settings {
  readBigInts: boolean;
  returnArrays: boolean;
  allowBareNamedParameters: boolean;
  allowUnknownNamedParameters: boolean;
}

const Action = { run: 0, get: 1, all: 2, iterate: 3 } as const;
const Note = { changes: 0, hasMore: 1, columnsVersion: 2, execution: 3 } as const;
/** C++ writes these as each call returns. */
const notes = new Float64Array(openNotes());
const { isView } = ArrayBuffer;

export class Query {
  readonly handle: StatementHandle;
  readonly #link: Link;
  readonly #hasNames: boolean;
  #parameters: Parameters | undefined;
  #shape: Shape | undefined;
  #columnsVersion = 0;
  #hasBlankRow = false;
  #readsBigInts = false;
  returnsArrays: boolean;
  allowsBare: boolean;
  allowsUnknown: boolean;

  constructor(link: Link, sql: string, settings: Settings, isPersistent: boolean) {
    this.handle = keepWith(prepare(link.ready(), sql, isPersistent), link);
    this.#link = link;
    this.#hasNames = hasNames(this.handle);
    this.returnsArrays = settings.returnArrays;
    this.allowsBare = settings.allowBareNamedParameters;
    this.allowsUnknown = settings.allowUnknownNamedParameters;
    if (settings.readBigInts) this.setReadsBigInts(true);
  }

  setReadsBigInts(readsBigInts: boolean): void {
    setIntegers(this.handle, readsBigInts ? 1 : 0);
    this.#readsBigInts = readsBigInts;
  }

  /** A statement's arguments as the values of its parameters. */
  valuesOf(given: unknown[]): unknown[] {
    const first = given.length > 0 ? given[0] : undefined;
    const named = isObject(first) && !isView(first) && !isAnyArrayBuffer(first) ? (first as Options) : undefined;
    if (named === undefined && !this.#hasNames) return given;
    this.#parameters ??= new Parameters(parameterNames(this.handle));
    return this.#parameters.arrange(named, given, this.allowsBare, this.allowsUnknown);
  }

  #execute(action: number, values: unknown[]): unknown {
    this.#link.ready();
    return execute(this.handle, action, ...values);
  }

  run(values: unknown[]): { changes: number | bigint; lastInsertRowid: unknown } {
    const lastInsertRowid = this.#execute(Action.run, values);
    const changes = notes[Note.changes];
    return { changes: this.#readsBigInts ? BigInt(changes) : changes, lastInsertRowid };
  }

  get(values: unknown[]): Row | unknown[] | undefined {
    const cells = this.#execute(Action.get, values) as Cells | undefined;
    return cells && this.#row(this.#currentShape(), cells, 0);
  }

  all(values: unknown[]): (Row | unknown[])[] {
    const rows: (Row | unknown[])[] = [];
    let cells = this.#execute(Action.all, values) as Cells | undefined;
    while (cells !== undefined) {
      const hasMore = notes[Note.hasMore] === 1;
      const execution = notes[Note.execution];
      const shape = this.#currentShape();
      const stride = shape.names.length + 1;
      for (let at = 0; at < cells.length; at += stride) rows[rows.length] = this.#row(shape, cells, at);
      cells = hasMore ? resume(this.handle, execution, true) : undefined;
    }
    return rows;
  }

  iterate(values: unknown[]): StatementIterator {
    return new StatementIterator(internal, this, this.#execute(Action.iterate, values) as number);
  }

  next(execution: number): Row | unknown[] | undefined {
    const cells = resume(this.handle, execution, false);
    return cells && this.#row(this.#currentShape(), cells, 0);
  }

  #row(shape: Shape, cells: Cells, at: number): Row | unknown[] {
    return this.returnsArrays ? shape.array(cells, at) : shape.object(cells, at);
  }

  #currentShape(): Shape {
    if (notes[Note.columnsVersion] !== this.#columnsVersion) {
      this.#shape = shapeOf(columnNames(this.handle));
      this.#columnsVersion = notes[Note.columnsVersion];
      this.#hasBlankRow = false;
    }
    const shape = this.#shape as Shape;
    if (!this.#hasBlankRow && shape.blank !== undefined && !this.returnsArrays) {
      setBlankRow(this.handle, shape.blank);
      this.#hasBlankRow = true;
    }
    return shape;
  }
}

function step(done: boolean, value: unknown): object {
  // V8 takes its slow path to put anything but a constant in such a literal.
  const result: Row = { __proto__: null, done: false, value: null };
  result.done = done;
  result.value = value;
  return result;
}

class StatementIterator {
  readonly #query: Query;
  readonly #execution: number;
  #isDone = false;

  constructor(key: symbol, query: Query, execution: number) {
    checkInternal(key);
    this.#query = query;
    this.#execution = execution;
  }

  next(): object {
    const row = this.#isDone ? undefined : this.#query.next(this.#execution);
    this.#isDone = row === undefined;
    return step(this.#isDone, row ?? null);
  }

  return(): object {
    abandon(this.#query.handle, this.#execution);
    this.#isDone = true;
    return step(true, null);
  }
}
Object.setPrototypeOf(StatementIterator.prototype, Iterator.prototype);
showMethods(StatementIterator);
