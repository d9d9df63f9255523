// Worker. Two channels lead to the thread: one for the program's messages, and one for the notes in protocol.ts.

import { channel } from '../../api/diagnostics_channel/channel.ts';
import { EventEmitter } from '../../api/events/emitter.ts';
import { Link } from '../../api/messaging/link.ts';
import { openChannel } from '../../api/messaging/port_binding.js';
import { postThrough, transferListOf } from '../../api/messaging/transfer_list.ts';
import { process } from '../../api/process/process.ts';
import { type ActiveHandle, handleClosed, handleOpened } from '../../api/process/resources.ts';
import { planTransfers } from '../../api/v8/clone_protocol.ts';
import { asResource } from '../../engine/async_context.ts';
import { elapsedMs } from '../../engine/engine_binding.js';
import { codedError, type SystemError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { queueMicrotask } from '../../engine/microtasks.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateNumber, validateObject } from '../../engine/validate.ts';
import { listenForDirectMessages, reserveAddress } from './direct_messages.ts';
import type { Briefing, NoteToParent } from './protocol.ts';
import type { WritableWorkerStdio } from './stdio_streams.ts';
import { thisThread } from './this_thread.ts';
import * as native from './worker_binding.js';
import { limitsOf, nameOf, programOf, variablesOf, type WorkerOptions, wordsOf } from './worker_options.ts';
import { WorkerOutput } from './worker_output.ts';

const errorReports = lazy(() => import('../../api/messaging/error_report.ts'));
const streams = lazy(() => import('./stdio_streams.ts'));
const readables = lazy(() => import('../../api/stream/readable.ts'));
const heapProfiles = lazy(() => import('../../api/v8/heap_profile.ts'));
const loopTiming = lazy(() => import('../../api/perf_hooks/loop_timing.ts'));

type CpuUsage = Record<'user' | 'system', number>;

const terminatedExitCode = 1;
const notRunning = () => codedError(Error, 'ERR_WORKER_NOT_RUNNING', 'Worker instance not running');

export class Worker extends EventEmitter {
  /** Undefined once the thread has ended. */
  #handle: native.WorkerHandle | undefined;
  readonly #id: number;
  readonly #name: string;
  #limits: native.Limits;
  readonly #notes: Link;
  readonly #messages: Link;
  readonly #outputs: [stdout: WorkerOutput, stderr: WorkerOutput];
  readonly #stdin: WritableWorkerStdio | null;
  readonly #questions = new Map<number, PromiseWithResolvers<unknown>>();
  #lastQuestion = 0;
  #isReferenced = true;
  readonly #listing: ActiveHandle;
  #onlineSinceMs: number | undefined;
  declare performance: object;

  constructor(filename: unknown, options: WorkerOptions = {}) {
    super();
    const execArgv = wordsOf(options.execArgv, 'options.execArgv');
    const argv = wordsOf(options.argv, 'options.argv') ?? [];
    const program = programOf(filename, options);
    const { pairs, nodeOptions } = variablesOf(options);
    this.#name = nameOf(options);
    this.#limits = limitsOf(options);
    const handle = native.planWorker(execArgv, nodeOptions, pairs, this.#limits);
    const transfers = planTransfers(transferListOf(options.transferList));

    this.#id = native.nextThreadId();
    const [notes, toParent] = openChannel();
    const [messages, toWorkerObject] = openChannel();
    const briefing: Briefing = {
      ...program,
      threadId: this.#id,
      threadName: this.#name,
      argv,
      workerData: options.workerData,
      environmentData: thisThread.environmentData,
      hasStdin: Boolean(options.stdin),
      tracksDescriptors: Boolean(options.trackUnmanagedFds ?? true),
      toWorkerObject,
      forDirectMessages: reserveAddress(this.#id),
    };
    this.#notes = new Link(notes, { message: (note) => this.#onNote(note) }).setFlowing(true);
    this.#notes.send(briefing, transfers);
    this.#messages = new Link(messages, {
      message: (value) => this.emit('message', value),
      failure: (error) => this.emit('messageerror', error),
    });
    this.#outputs = [
      new WorkerOutput(this.#notes, 1, Boolean(options.stdout)),
      new WorkerOutput(this.#notes, 2, Boolean(options.stderr)),
    ];
    this.#stdin = options.stdin ? new (streams().WritableWorkerStdio)(this.#notes, 0, () => {}) : null;
    this.performance = { eventLoopUtilization: this.#utilization.bind(this) };
    this.#followListeners();
    listenForDirectMessages();
    this.#listing = {
      resourceType: undefined,
      owner: this,
      hasRef: () => this.#isReferenced,
      describe: () => [
        'worker',
        `with threadId ${this.#id} (${program.kind === 'file' ? program.program : program.kind})`,
      ],
    };
    handleOpened(this.#listing);
    this.#start(handle, toParent);
    nextTick(() => process.emit('worker', this));
    channel('worker_threads').publish({ worker: this });
  }

  #start(handle: native.WorkerHandle, toParent: Briefing['toWorkerObject']): void {
    const outOfMemory = 'Worker terminated due to reaching memory limit: JS heap out of memory';
    this.#handle = handle;
    const start = () =>
      native.startWorker(
        handle,
        toParent,
        (code, isOutOfMemory) =>
          this.#onEnd(code, isOutOfMemory ? codedError(Error, 'ERR_WORKER_OUT_OF_MEMORY', outOfMemory) : undefined),
        (id, figures) => this.#onNote(['answer', id, Object.fromEntries(figures)]),
      );
    try {
      asResource('WORKER', { hasRef: () => this.#handle !== undefined && this.#isReferenced }, start);
    } catch (error) {
      const message = `Worker initialization failure: ${(error as SystemError).code}`;
      nextTick(() => this.#onEnd(terminatedExitCode, codedError(Error, 'ERR_WORKER_INIT_FAILED', message)));
    }
  }

  /** Messages wait until there is a listener for them. */
  #followListeners(): void {
    const follow = (flows: boolean) => (event: unknown) => {
      if (event === 'message' && this.listenerCount('message') === 0)
        this.#messages.setFlowing(flows).setReferenced(flows);
    };
    this.on('newListener', follow(true)).on('removeListener', follow(false));
  }

  #onNote(note: NoteToParent): void {
    switch (note[0]) {
      case 'online':
        this.#onlineSinceMs = note[1];
        this.#limits = note[2];
        this.emit('online');
        break;
      case 'data':
        this.#outputs[note[1] - 1].take(note[2], note[3]);
        break;
      case 'room':
        streams().WritableWorkerStdio.gotRoom(this.#stdin as WritableWorkerStdio);
        break;
      case 'error':
        // What the worker posted before it failed comes first.
        while (this.listenerCount('message') > 0 && this.#messages.deliverOne());
        this.emit('error', errorReports().thrownFrom(note[1]));
        break;
      default: {
        const [, id, value, failure] = note;
        if (failure === undefined) this.#questions.get(id)?.resolve(value);
        else this.#questions.get(id)?.reject(errorReports().thrownFrom(failure));
        this.#questions.delete(id);
      }
    }
  }

  /** Hands over what is still queued, one at a time, so that a listener that throws loses nothing. */
  #onEnd(code: number, failure: Error | undefined): void {
    let isDrained = false;
    try {
      isDrained = !this.#notes.deliverOne() && !this.#messages.deliverOne();
    } finally {
      // After the promise jobs too, so that `await once(worker, 'message')` is listening again.
      if (!isDrained) queueMicrotask(() => nextTick(() => this.#onEnd(code, failure)));
    }
    if (!isDrained) return;
    this.#handle = undefined;
    handleClosed(this.#listing);
    this.#notes.close();
    this.#messages.close();
    for (const output of this.#outputs) output.end();
    if (this.#stdin !== null) streams().WritableWorkerStdio.flush(this.#stdin);
    for (const { reject } of this.#questions.values()) reject(notRunning());
    this.#questions.clear();
    try {
      if (failure !== undefined) this.emit('error', failure);
    } finally {
      this.emit('exit', code);
      this.removeAllListeners();
    }
  }

  postMessage(value: unknown, transferList?: unknown): void {
    if (this.#handle !== undefined) postThrough(this.#messages, value, transferList);
  }

  terminate(): Promise<number | undefined> {
    if (this.#handle === undefined) return Promise.resolve(undefined);
    this.ref();
    native.stopWorker(this.#handle, terminatedExitCode);
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.terminate();
  }

  ref(): void {
    this.#setReferenced(true);
  }

  unref(): void {
    this.#setReferenced(false);
  }

  #setReferenced(isReferenced: boolean): void {
    if (this.#handle === undefined) return;
    this.#isReferenced = isReferenced;
    native.setWorkerReferenced(this.#handle, isReferenced);
    this.#messages.setReferenced(isReferenced);
  }

  get threadId(): number {
    return this.#handle === undefined ? -1 : this.#id;
  }

  get threadName(): string | null {
    return this.#handle === undefined ? null : this.#name;
  }

  get stdin(): object | null {
    return this.#stdin;
  }

  get stdout(): object {
    return this.#outputs[0].stream;
  }

  get stderr(): object {
    return this.#outputs[1].stream;
  }

  get resourceLimits(): object {
    return this.#handle === undefined ? {} : { ...this.#limits };
  }

  #utilization(first?: never, second?: never): object {
    if (this.#handle === undefined || this.#onlineSinceMs === undefined) return { idle: 0, active: 0, utilization: 0 };
    const idle = native.workerIdleMs(this.#handle);
    return loopTiming().utilizationOf({ idle, active: elapsedMs() - this.#onlineSinceMs - idle }, first, second);
  }

  /** `send` returns false if the question could not be put. */
  #ask<T>(send: (handle: native.WorkerHandle, id: number) => boolean): Promise<T> {
    const id = ++this.#lastQuestion;
    if (this.#handle === undefined || !send(this.#handle, id)) return Promise.reject(notRunning());
    const question = Promise.withResolvers<unknown>();
    this.#questions.set(id, question);
    return question.promise as Promise<T>;
  }

  /** Runs a function of inspection_tools.ts, once the worker's loop gets to it. */
  #useTool<T>(tool: string, argument: unknown): Promise<T> {
    return this.#ask((_handle, id) => this.#notes.send(['ask', id, tool, argument]));
  }

  cpuUsage(previous?: CpuUsage): Promise<CpuUsage> {
    if (previous) {
      validateObject(previous, 'prev');
      validateNumber(previous.user, 'prev.user', 0);
      validateNumber(previous.system, 'prev.system', 0);
    }
    const from = previous || { user: 0, system: 0 };
    const usage = this.#ask<CpuUsage>((handle, id) => native.askWorker(handle, 0, id));
    return usage.then(({ user, system }) => ({ user: user - from.user, system: system - from.system }));
  }

  getHeapStatistics(): Promise<object> {
    return this.#ask((handle, id) => native.askWorker(handle, 1, id));
  }

  getHeapSnapshot(options: object = {}): Promise<object> {
    validateObject(options, 'options');
    const chunks = this.#useTool<Uint8Array[]>('heapSnapshot', { ...options });
    return chunks.then((all) => readables().Readable.from(all, { objectMode: false }));
  }

  startCpuProfile(options?: object): Promise<object> {
    return this.#startProfile('startCpuProfile', options);
  }

  startHeapProfile(options?: object): Promise<object> {
    heapProfiles().samplingOptions(options);
    return this.#startProfile('startHeapProfile', options);
  }

  async #startProfile(tool: string, options: object | undefined): Promise<object> {
    const id = await this.#useTool<number>(tool, options);
    let profile: Promise<string> | undefined;
    const stop = () => (profile ??= this.#useTool<string>('stopProfile', id));
    return { stop, [Symbol.asyncDispose]: async () => void (await stop()) };
  }
}
