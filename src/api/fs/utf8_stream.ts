// fs.Utf8Stream: a writer for logs, which gathers small writes and can flush them synchronously.
import { codedError, invalidArgType, invalidArgValue, invalidState } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import {
  validateBoolean,
  validateFunction,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} from '../../engine/validate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { EventEmitter } from '../events/emitter.ts';
import { dirname } from '../path/posix.ts';
import { clearInterval, setInterval, setTimeout, type Timeout } from '../timers/timeouts.ts';
import { type Options, pathText, toPath } from './arguments.ts';
import fs from './fs.public.ts';
import { type Chunk, WriteBacklog } from './write_backlog.ts';

type Failure = (Error & { code?: string }) | null | undefined;
type Done = (error?: Failure, result?: number) => void;
type Operation = 'open' | 'mkdir' | 'write' | 'fsync' | 'close';
type Operations = Record<Operation | `${Operation}Sync`, (...args: unknown[]) => unknown>;

const busyDelayMs = 100;
const minHighWaterMark = 16_387;

function sleepWhileBusy(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, busyDelayMs);
}

function toSettings(given: unknown) {
  validateObject(given, 'options');
  const options = given as Options;
  const { minLength = 0, maxLength = 0, maxWrite = 16_384, periodicFlush = 0, contentMode = 'utf8', mode } = options;
  const {
    append = true,
    fsync = false,
    mkdir = false,
    sync = false,
    retryEAGAIN = () => true,
    fs: custom = {},
  } = options;
  validateUint32(minLength, 'options.minLength');
  validateUint32(maxLength, 'options.maxLength');
  validateUint32(maxWrite, 'options.maxWrite');
  validateUint32(periodicFlush, 'options.periodicFlush');
  validateBoolean(append, 'options.append');
  validateBoolean(fsync, 'options.fsync');
  validateBoolean(mkdir, 'options.mkdir');
  validateBoolean(sync, 'options.sync');
  validateOneOf(contentMode, 'options.contentMode', ['buffer', 'utf8']);
  validateFunction(retryEAGAIN, 'options.retryEAGAIN');
  validateObject(custom, 'options.fs');
  if (minLength >= maxWrite) {
    throw invalidArgValue('minLength', minLength, `should be smaller than maxWrite (${maxWrite})`, RangeError);
  }
  const operations = Object.assign(Object.create(fs), custom) as Operations;
  for (const name of ['open', 'mkdir', 'write', 'fsync', 'close'] as const) {
    validateFunction(operations[name], `options.fs.${name}`);
    validateFunction(operations[`${name}Sync`], `options.fs.${name}Sync`);
  }
  const retry = retryEAGAIN as (error: Error, tried: number, remaining: number) => unknown;
  return {
    minLength,
    maxLength,
    maxWrite,
    periodicFlush,
    contentMode,
    mode,
    append,
    fsync,
    mkdir,
    sync,
    retry,
    operations,
  };
}

export class Utf8Stream extends EventEmitter {
  readonly #settings: ReturnType<typeof toSettings>;
  readonly #backlog: WriteBacklog;
  readonly #flushTimer: Timeout | undefined;
  #fd = -1;
  #file: string | null = null;
  #opening = false;
  /** The length of the write in progress. */
  #inFlight: number | undefined;
  #ending = false;
  #destroyed = false;
  #drainDue = false;
  /** What waits for the open or write in progress to end. */
  #whenIdle: (() => void)[] = [];
  /** Called once the backlog is empty. */
  #flushes: Done[] = [];

  constructor(options: unknown = {}) {
    super();
    this.#settings = toSettings(options);
    this.#backlog = new WriteBacklog(this.#settings.maxWrite);
    const target = (options as Options).fd ?? (options as Options).dest;
    if (typeof target === 'number') {
      this.#fd = target;
      nextTick(() => this.emit('ready'));
    } else if (typeof target === 'string') {
      this.#open(target);
    } else {
      throw invalidArgType('fd', ['number', 'string'], target);
    }
    if (this.periodicFlush > 0) this.#flushTimer = setInterval(() => this.flush(), this.periodicFlush).unref();
  }

  get mode(): unknown {
    return this.#settings.mode;
  }
  get file(): string | null {
    return this.#file;
  }
  get fd(): number {
    return this.#fd;
  }
  get minLength(): number {
    return this.#settings.minLength;
  }
  get maxLength(): number {
    return this.#settings.maxLength;
  }
  get writing(): boolean {
    return this.#opening || this.#inFlight !== undefined;
  }
  get sync(): boolean {
    return this.#settings.sync;
  }
  get fsync(): boolean {
    return this.#settings.fsync;
  }
  get append(): boolean {
    return this.#settings.append;
  }
  get periodicFlush(): number {
    return this.#settings.periodicFlush;
  }
  get contentMode(): string {
    return this.#settings.contentMode;
  }
  get mkdir(): boolean {
    return this.#settings.mkdir;
  }

  write(data: unknown): boolean {
    this.#checkUsable();
    if (this.contentMode === 'utf8') validateString(data, 'data');
    else if (!Buffer.isBuffer(data)) throw invalidArgType('data', 'Buffer', data);
    const chunk = data as Chunk;
    if (this.maxLength > 0 && this.#unwritten + chunk.length > this.maxLength) {
      this.emit('drop', chunk);
    } else {
      this.#backlog.add(chunk);
      if (!this.writing && this.#fd >= 0 && this.#backlog.length >= this.minLength) this.#writeBacklog();
    }
    return this.#unwritten < Math.max(this.minLength, minHighWaterMark);
  }

  flush(callback: unknown = () => {}): void {
    validateFunction(callback, 'cb');
    const done = callback as Done;
    if (this.#destroyed) return done(invalidState('Utf8Stream is destroyed'));
    if (this.minLength === 0) return done();
    this.#flushes.push(done);
    if (!this.writing) this.#writeBacklog();
  }

  flushSync(): void {
    this.#checkUsable();
    if (this.#fd < 0) throw invalidState('Invalid file descriptor');
    while (this.#backlog.length > 0) {
      const chunk = this.#backlog.take();
      try {
        this.#backlog.putBack(chunk, this.#settings.operations.writeSync(...this.#writeArguments(chunk)) as number);
      } catch (error) {
        this.#backlog.putBack(chunk, 0);
        if (!this.#mayRetry(error as Error, chunk)) throw error;
        sleepWhileBusy();
      }
    }
    this.#run('fsync', [this.#fd], () => {}, true); // a pipe or a terminal cannot, and need not
  }

  reopen(file?: unknown): void {
    this.#checkUsable();
    const path = file ? pathText(toPath(file, 'file')) : this.#file;
    if (!this.#opening && this.#file === null) {
      throw codedError(Error, 'ERR_OPERATION_FAILED', 'Operation failed: Unable to reopen a file descriptor');
    }
    if (this.#ending) return;
    if (this.writing) this.#whenIdle.push(() => this.#destroyed || this.reopen(file));
    else this.#open(path as string);
  }

  end(): void {
    this.#checkUsable();
    this.#ending = true;
    if (!this.writing) this.#proceed();
  }

  destroy(): void {
    if (this.#destroyed) return;
    this.#destroyed = true;
    clearInterval(this.#flushTimer);
    if (this.writing) this.#whenIdle.push(() => this.#close());
    else this.#close();
  }

  [Symbol.dispose](): void {
    this.destroy();
  }

  get #unwritten(): number {
    return this.#backlog.length + (this.#inFlight ?? 0);
  }

  #checkUsable(): void {
    if (this.#destroyed) throw invalidState('Utf8Stream is destroyed');
  }

  /** Calls an operation, in its sync form if the stream is sync. */
  #run(name: Operation, args: unknown[], done: Done, sync = this.sync): void {
    const { operations } = this.#settings;
    if (!sync) return void operations[name](...args, done);
    let result: unknown;
    try {
      result = operations[`${name}Sync`](...args);
    } catch (error) {
      return done(error as Error);
    }
    done(null, result as number);
  }

  #open(file: string): void {
    const opened: Done = (error, fd = -1) => {
      this.#opening = false;
      if (error && this.sync) throw error;
      if (error) return this.#fail(error);
      if (this.#fd >= 0) this.#run('close', [this.#fd], (failure) => failure && this.emit('error', failure), false);
      this.#fd = fd;
      this.#file = file;
      if (this.sync) nextTick(() => this.emit('ready'));
      else this.emit('ready');
      if (!this.writing) this.#proceed();
    };
    const open: Done = (error) =>
      error ? opened(error) : this.#run('open', [file, this.append ? 'a' : 'w', this.mode], opened);
    this.#opening = true;
    if (this.mkdir) this.#run('mkdir', [dirname(file), { recursive: true }], open);
    else open();
  }

  #writeArguments(chunk: Chunk): unknown[] {
    return typeof chunk === 'string' ? [this.#fd, chunk, 'utf8'] : [this.#fd, chunk];
  }

  #mayRetry(error: NonNullable<Failure>, chunk: Chunk): boolean {
    if (error.code !== 'EAGAIN' && error.code !== 'EBUSY') return false;
    return Boolean(this.#settings.retry(error, chunk.length, this.#backlog.length - chunk.length));
  }

  /** Writes batches until the backlog is empty. Writes that end at once loop here, so the stack stays flat. */
  #writeBacklog(): void {
    for (let again = true; again; ) {
      again = false;
      let returned = false;
      const chunk = this.#backlog.take();
      this.#inFlight = chunk.length;
      this.#run('write', this.#writeArguments(chunk), (error, count = 0) => {
        this.#backlog.putBack(chunk, error ? 0 : count);
        this.#inFlight = 0;
        if (error) return this.#writeFailed(error, chunk);
        this.emit('write', count);
        if (this.fsync) this.#settings.operations.fsyncSync(this.#fd);
        this.#inFlight = undefined;
        again = !returned && !this.#destroyed && this.#whenIdle.length === 0 && this.#backlog.length > this.minLength;
        if (!again) this.#proceed(true);
      });
      returned = true;
    }
  }

  #writeFailed(error: Error, chunk: Chunk): void {
    if (this.#destroyed || !this.#mayRetry(error, chunk)) {
      this.#inFlight = undefined;
      this.#fail(error);
    } else if (this.sync) {
      sleepWhileBusy();
      this.#writeBacklog();
    } else {
      setTimeout(() => this.#writeBacklog(), busyDelayMs);
    }
  }

  #fail(error: Error): void {
    for (const waiting of this.#whenIdle.splice(0)) waiting();
    for (const done of this.#flushes.splice(0)) done(error);
    this.emit('error', error);
  }

  /** Decides what comes next, now that nothing is in progress. */
  #proceed(wrote = false): void {
    for (const waiting of this.#whenIdle.splice(0)) waiting();
    if (this.#destroyed || this.writing) return;
    const wantsAll = this.#ending || this.#flushes.length > 0;
    if (this.#fd >= 0 && this.#backlog.length > (wantsAll ? 0 : this.minLength)) return this.#writeBacklog();
    const flushes = this.#flushes.splice(0);
    if (flushes.length > 0) {
      const flushed: Done = (error) => {
        for (const done of flushes) done(error?.code === 'EBADF' || error?.code === 'EINVAL' ? null : error);
      };
      this.#run('fsync', [this.#fd], flushed, false);
    }
    if (this.#ending) this.destroy();
    else if (wrote) this.#announceDrain();
  }

  #announceDrain(): void {
    if (!this.sync) return void this.emit('drain');
    if (this.#drainDue) return;
    this.#drainDue = true;
    nextTick(() => {
      this.#drainDue = false;
      this.emit('drain');
    });
  }

  #close(): void {
    const closed: Done = (error) => {
      if (error) return void this.emit('error', error);
      if (this.#ending) this.emit('finish');
      this.emit('close');
    };
    if (this.#fd < 0) return nextTick(closed);
    // The standard streams are the process's, and stay open.
    const close = (): void =>
      this.#fd === 1 || this.#fd === 2 ? closed() : this.#run('close', [this.#fd], closed, false);
    this.#run('fsync', [this.#fd], close, false);
  }
}
