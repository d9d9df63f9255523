import type { NativeStream } from '../../api/net/connection_binding.js';

export function streamIsIdle(stream: NativeStream): boolean;
/** Calls start.ts's report() after the delay, if there is one. */
export function startWhyAlive(delayMs: number | undefined): void;
/** Ctrl-C has been answered, if it is about to end the process. */
export function noteReported(): void;
