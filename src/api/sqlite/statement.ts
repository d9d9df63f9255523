// The prepared statement that programs hold.
import { asBoolean, asString, checkInternal, wrongState, wrongValue } from './errors.ts';
import { ownGetters, showMethods } from './link.ts';
import type { Query } from './query.ts';
import { close, columns, counter, isOpen, sql } from './statement_binding.js';

const memoryUsed = 99;
/** SQLITE_STMTSTATUS_*. */
const counters = new Map(
  Object.entries({
    fullscanStep: 1,
    sort: 2,
    autoindex: 3,
    vmStep: 4,
    reprepare: 5,
    run: 6,
    filterMiss: 7,
    filterHit: 8,
    memused: memoryUsed,
  }),
);

export class Statement {
  readonly #query: Query;

  static readonly #addGetters = ownGetters<Statement>({
    sourceSQL() {
      return sql(this.#query.handle, false);
    },
    expandedSQL() {
      return sql(this.#query.handle, true);
    },
  });

  constructor(key: symbol, query: Query) {
    checkInternal(key);
    this.#query = query;
    Statement.#addGetters(this);
  }

  #open(): Query {
    if (!isOpen(this.#query.handle)) throw wrongState('statement has been finalized');
    return this.#query;
  }

  iterate(...given: unknown[]): object {
    return this.#query.iterate(this.#query.valuesOf(given));
  }

  all(...given: unknown[]): object[] {
    return this.#query.all(this.#query.valuesOf(given));
  }

  get(...given: unknown[]): object | undefined {
    return this.#query.get(this.#query.valuesOf(given));
  }

  run(...given: unknown[]): { changes: number | bigint } {
    return this.#query.run(this.#query.valuesOf(given));
  }

  columns(): object[] {
    const facts = columns(this.#query.handle);
    return Array.from({ length: facts.length / 5 }, (_, i) => {
      const [column, database, name, table, type] = facts.slice(i * 5, i * 5 + 5);
      return { __proto__: null, column, database, name, table, type };
    });
  }

  stat(name: unknown): number {
    const { handle } = this.#open();
    const which = counters.get(asString(name, 'counter'));
    if (which === undefined) throw wrongValue('The "counter" argument is not a valid statistic name.');
    return counter(handle, which, false);
  }

  resetStats(): void {
    for (const which of counters.values()) if (which !== memoryUsed) counter(this.#query.handle, which, true);
  }

  setAllowBareNamedParameters(enabled: unknown): void {
    this.#open().allowsBare = asBoolean(enabled, 'allowBareNamedParameters');
  }

  setAllowUnknownNamedParameters(enabled: unknown): void {
    this.#open().allowsUnknown = asBoolean(enabled, 'enabled');
  }

  setReadBigInts(enabled: unknown): void {
    this.#open().setReadsBigInts(asBoolean(enabled, 'readBigInts'));
  }

  setReturnArrays(enabled: unknown): void {
    this.#open().returnsArrays = asBoolean(enabled, 'returnArrays');
  }

  close(): void {
    close(this.#query.handle);
  }

  [Symbol.dispose](): void {
    if (isOpen(this.#query.handle)) close(this.#query.handle);
  }
}
showMethods(Statement);
