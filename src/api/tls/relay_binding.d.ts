// relay.h describes these.
import type { NativeStream } from '../net/connection_binding.js';

export function newRelay(onDemand: (demand: number) => void): NativeStream;
export function receive(relay: NativeStream, chunk: Uint8Array): boolean;
export function receiveEnd(relay: NativeStream): void;
export function receiveClose(relay: NativeStream): void;
export function written(relay: NativeStream, status: number): void;
export function wasShutDown(relay: NativeStream): void;
export function takeOutput(relay: NativeStream): ArrayBuffer;
