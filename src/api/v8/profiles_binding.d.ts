export type Profiling = { readonly profiling: unique symbol };

export function writeHeapSnapshot(path: string | Uint8Array, internals: boolean, numbers: boolean): void;
export function heapSnapshotChunks(internals: boolean, numbers: boolean): ArrayBuffer[];
export function snapshotNearHeapLimit(count: number, stem: string, thread: string): void;
export function startProfiling(intervalUs: number): Profiling;
/** JSON, or nothing if it has been stopped before. */
export function stopProfiling(profiling: Profiling): string;
