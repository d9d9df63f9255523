// A negative number is an error.
import type { NativeStream } from '../net/connection_binding.js';

export interface NativeProcess {
  readonly native: 'Process';
}

export interface Command {
  file: string;
  args: readonly string[];
  env: readonly string[] | undefined;
  cwd: string | Uint8Array | undefined;
  stdio: readonly number[];
  detached: boolean;
  uid: number | null | undefined;
  gid: number | null | undefined;
}

export function startProcess(
  command: Command,
  onExit: (code: number, signal: number) => void,
): number | [process: NativeProcess, pid: number, pipes: number[]];
export function runProcess(
  command: Command,
  input: readonly (ArrayBufferView | undefined)[],
  timeout: number,
  maxBuffer: number,
  killSignal: number,
): [pid: number, error: number, code: number, signal: number, output: (ArrayBuffer | undefined)[]];
export function signalProcess(process: NativeProcess, signal: number): number;
export function referenceProcess(process: NativeProcess, referenced: boolean): void;
export function newChannel(fd: number): NativeStream;
export function takeDescriptor(channel: NativeStream): number;
export function attachDescriptor(channel: NativeStream, fd: number): number;
/** Undefined unless `env` is the real environment. */
export function environmentPairs(env: object): string[] | undefined;
