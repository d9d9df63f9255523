import type { Figures } from './heap_binding.js';

export type Log = { readonly log: unique symbol };
export type HeapState = [heap: Figures, spaces: [name: string, figures: Figures][]];

export function startLog(): Log;
export function stopLog(log: Log): [type: number, before: HeapState, costUs: number, after: HeapState][];
export function heirsOf(prototype: unknown): object[];
