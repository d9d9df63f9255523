import type { LaneName } from '../observe_binding.js';

/** In milliseconds, but for the count. */
export type Figures = [count: number, sum: number, p50: number, p90: number, p99: number, max: number];

export function phases(): [turns: number, asleepMs: number, busyMs: [phase: string, ms: number][]];
export function delay(): Figures;
export function lanes(): [LaneName, threads: number, running: number, waiting: number, wait: Figures, run: Figures][];
export function reset(): void;
