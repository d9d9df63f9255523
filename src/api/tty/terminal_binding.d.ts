// A negative number is an error.
export interface NativeTerminal {
  readonly native: 'Terminal';
}

export function isTerminal(fd: number): boolean;
export function windowSize(fd: number): number | [columns: number, rows: number];
export function openTerminal(fd: number): NativeTerminal;
/** A non-blocking descriptor, which the caller owns. */
export function terminalDescriptor(terminal: NativeTerminal): number;
export function setTerminalRaw(terminal: NativeTerminal, raw: boolean): number;
/** Returns whether the terminal had been opened anew. */
export function closeTerminal(terminal: NativeTerminal): boolean;
export function restoreTerminal(): void;
