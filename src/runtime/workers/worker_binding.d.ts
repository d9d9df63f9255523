import type { PortHandle } from '../../api/messaging/port_binding.js';

export type WorkerHandle = { readonly worker: unique symbol };
export type Figures = [name: string, value: number][];

/** A limit that is not positive is left to V8. */
export interface Limits {
  maxYoungGenerationSizeMb: number;
  maxOldGenerationSizeMb: number;
  codeRangeSizeMb: number;
  stackSizeMb: number;
}

/** What is undefined is inherited; the variables are then shared. Throws for options that a worker cannot take. */
export function planWorker(
  execArgv: string[] | undefined,
  nodeOptions: string | undefined,
  env: string[] | undefined,
  limits: Limits,
): WorkerHandle;
export function startWorker(
  worker: WorkerHandle,
  toParent: PortHandle,
  onEnd: (exitCode: number, ranOutOfMemory: boolean) => void,
  onAnswer: (id: number, figures: Figures) => void,
): void;
export function stopWorker(worker: WorkerHandle, exitCode: number): void;
export function setWorkerReferenced(worker: WorkerHandle, referenced: boolean): void;
/** 0 asks for CPU usage, and 1 for heap statistics. False if the worker has ended. */
export function askWorker(worker: WorkerHandle, question: 0 | 1, id: number): boolean;
export function workerIdleMs(worker: WorkerHandle): number;
export function nextThreadId(): number;
/** This thread's environment, as NAME=value. */
export function variablePairs(): string[];

// For a worker itself.
export function takeParentLink(): PortHandle;
/** JavaScript stops at V8's next check for interrupts. */
export function stopOwnThread(exitCode: number): void;
export function ownLimits(): Limits;
