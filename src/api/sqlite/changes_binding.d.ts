import type { AnyFunction } from '../../engine/validate.ts';
import type { DatabaseHandle } from './database_binding.js';

export type SessionHandle = { readonly session: unique symbol };

export function createSession(database: DatabaseHandle, db: string, table: string | undefined): SessionHandle;
export function isOpen(session: SessionHandle): boolean;
export function changes(session: SessionHandle, isPatchset: boolean): Uint8Array;
export function close(session: SessionHandle): void;
export function apply(
  database: DatabaseHandle,
  changeset: Uint8Array,
  filter?: AnyFunction,
  onConflict?: AnyFunction,
): boolean;
