import type { DatabaseHandle } from './database_binding.js';

export type StatementHandle = { readonly statement: unique symbol };
/** For each row, a copy of the blank row or undefined, and then its values. */
export type Cells = unknown[];

export function openNotes(): ArrayBuffer;
export function prepare(database: DatabaseHandle, sql: string, persistent: boolean): StatementHandle;
/** Gives the last rowid for a run, the execution's number for an iteration, and otherwise Cells or undefined. */
export function execute(statement: StatementHandle, action: number, ...values: unknown[]): unknown;
export function resume(statement: StatementHandle, execution: number, wantsMany: boolean): Cells | undefined;
export function abandon(statement: StatementHandle, execution: number): void;
export function close(statement: StatementHandle): void;
export function isOpen(statement: StatementHandle): boolean;
/** 1 for BigInts. */
export function setIntegers(statement: StatementHandle, integers: number): void;
export function setBlankRow(statement: StatementHandle, row: object): void;
export function columnNames(statement: StatementHandle): string;
export function hasNames(statement: StatementHandle): boolean;
export function parameterNames(statement: StatementHandle): (string | null)[];
export function columns(statement: StatementHandle): (string | null)[];
export function sql(statement: StatementHandle, isExpanded: boolean): string;
export function counter(statement: StatementHandle, which: number, clears: boolean): number;
