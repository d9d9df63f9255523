/** Writes the file when the run ends. */
export function profileRun(path: string, intervalUs: number): void;
