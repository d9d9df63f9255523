/** `path` is absolute, 'stdout', 'stderr', or empty for no report. `rest` goes on from inside the header. */
export function prepareLastReport(path: string, rest: string): void;
