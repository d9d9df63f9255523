// cluster.Worker, as both the primary and the worker itself see it.
import type { Messenger } from '../child_process/ipc_channel.ts';
import { EventEmitter } from '../events/emitter.ts';
import { legacyClass } from '../stream/legacy_class.ts';

export interface WorkerProcess extends Messenger {
  exitCode?: unknown;
  signalCode?: unknown;
}

/** What differs between the two sides. */
export interface Side {
  disconnect(): void;
  kill(signal: string | undefined): void;
}

export const sides = new WeakMap<Worker, Side>();

class WorkerClass extends EventEmitter {
  exitedAfterDisconnect: boolean | undefined = undefined;
  declare state: string;
  declare id: number;
  declare process: WorkerProcess;

  constructor(options?: { id?: number; state?: string; process?: WorkerProcess } | null) {
    super();
    this.state = options?.state || 'none';
    this.id = (options?.id ?? 0) | 0;
    if (!options?.process) return;
    this.process = options.process;
    for (const event of ['error', 'message']) this.process.on(event, (...args: unknown[]) => this.emit(event, ...args));
  }

  send(message: unknown, ...rest: unknown[]): boolean {
    return this.process.send(message, ...rest);
  }

  disconnect(): this {
    sides.get(this)?.disconnect();
    return this;
  }

  kill(signal?: string): void {
    this.destroy(signal);
  }

  destroy(signal?: string): void {
    sides.get(this)?.kill(signal);
  }

  isConnected(): boolean {
    return this.process.connected;
  }

  isDead(): boolean {
    return (this.process.exitCode ?? this.process.signalCode ?? null) !== null;
  }
}

export type Worker = WorkerClass;
export const Worker = legacyClass(WorkerClass, 'Worker');
