import type { Completion } from '../../engine/blocking.ts';
import type { DatabaseHandle } from './database_binding.js';

export type BackupHandle = { readonly backup: unique symbol };
export type Progress = [status: number, totalPages: number, remainingPages: number];

export function start(
  database: DatabaseHandle,
  source: string,
  path: string | Uint8Array,
  target: string,
): BackupHandle;
export function step(backup: BackupHandle, rate: number, callback: Completion<Progress>): void;
export function finish(backup: BackupHandle): void;
export function describe(status: number): string;
