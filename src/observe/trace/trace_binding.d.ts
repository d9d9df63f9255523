/** With an empty path, the trace goes to stderr. */
export function startTrace(path: string, title: string): void;
export function enter(cause: number, ticket: number, delayMs: number, queuedMs: number): void;
export function leave(): void;
export function leaveAll(): void;
export function cancel(kind: number, site: number, cause: number, delayMs: number, queuedMs: number): void;
export function output(fd: number, text: string): void;
