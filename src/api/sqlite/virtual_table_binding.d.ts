import type { DatabaseHandle } from './database_binding.js';

/** Gives the next row, or undefined at the end. Here and below, a string is an error for SQLite to report. */
export type Scan = (ends: boolean) => unknown[] | string | undefined;

export function defineModule(
  database: DatabaseHandle,
  name: string,
  schema: string,
  hiddenColumns: number[],
  directOnly: boolean,
  integers: number,
  startScan: (...parameters: unknown[]) => Scan | string,
): void;
