type Batch = (resuming: boolean) => void;

export function attachAgenda(numbers: Float64Array, runTimers: Batch, runImmediates: Batch): void;
/** Whole milliseconds since the runtime started. */
export function nowMs(): number;
