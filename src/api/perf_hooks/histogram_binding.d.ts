export type Counts = { readonly counts: unique symbol };

export function create(lowest: bigint, highest: bigint, figures: number, halfLife: number, threshold: number): Counts;
export function copy(counts: Counts): Counts;
export function since(counts: Counts, earlier: Counts): Counts;
export function subtract(counts: Counts, other: Counts): void;
export function recordCorrected(counts: Counts, value: bigint, interval: bigint): void;
export function sample(counts: Counts): [value: number, count: number][];
export function rank(counts: Counts, value: number): [equal: number, atMost: number];
export function regroup(counts: Counts, first: number, base?: number): [boundary: number, count: number][];
export function recent(counts: Counts): [mean: number, stddev: number, errorRate: number];
export function logGamma(x: number): number;
export function complementaryError(x: number): number;
export function record(counts: Counts, value: bigint): void;
export function recordAll(counts: Counts, values: Float64Array, size: number): void;
export function add(counts: Counts, other: Counts): void;
export function reset(counts: Counts): void;
export function startDelta(counts: Counts): void;
export function recordDelta(counts: Counts): void;
/** `which` is 0 for the count, 1 for the least, 2 for the greatest, 3 for those out of range and 4 for the resets. */
export function total(counts: Counts, which: number): number;
export function bigTotal(counts: Counts, which: number): bigint;
export function mean(counts: Counts): number;
export function stddev(counts: Counts): number;
export function percentile(counts: Counts, percent: number): bigint;
export function percentiles(counts: Counts): [percent: number, value: bigint][];
