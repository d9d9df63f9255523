// The file under a ReadStream or WriteStream: how it is opened, and closed once no operation is pending.
// Every operation goes through the public fs object, or the one in the options, since programs patch them.
import { invalidArgType, methodNotImplemented } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateFunction, validateInteger } from '../../engine/validate.ts';
import type { EventEmitter } from '../events/emitter.ts';
import type { Done } from '../stream/options.ts';
import { type Path, toDescriptor, toOptions, toPath } from './arguments.ts';
import type { FileHandle } from './file_handle.ts';
import fs from './fs.public.ts';

const handles = lazy(() => import('./file_handle.ts'));

type Failure = (Error & { code?: string }) | null | undefined;
export type Counted = (error: Failure, count: number) => void;
type Position = number | undefined;

interface Operations {
  open(path: unknown, flags: unknown, mode: unknown, done: Counted): void;
  read(fd: unknown, buffer: Uint8Array, offset: number, length: number, at: Position, done: Counted): void;
  write(fd: unknown, buffer: Uint8Array, offset: number, length: number, at: Position, done: Counted): void;
  writev(fd: unknown, buffers: Uint8Array[], at: Position, done: Counted): void;
  fsync(fd: unknown, done: Done): void;
  close(fd: unknown, done: Done): void;
}

export interface FileStream extends EventEmitter {
  fd: number | null;
  path?: Path;
  flags?: unknown;
  mode?: unknown;
  /** Subclasses written for older versions of Node, such as graceful-fs's, open the file themselves. */
  open?(): void;
  close(): void;
}

/** A copy that the stream may change, with inherited options too. */
export function toStreamOptions(given: unknown): Record<string, unknown> {
  const source = toOptions(given);
  const options: Record<string, unknown> = {};
  for (const key in source) options[key] = source[key];
  options.autoDestroy = options.autoClose === undefined ? true : options.autoClose;
  return options;
}

export function toStart(start: unknown): Position {
  if (start !== undefined) validateInteger(start, 'start', 0);
  return start;
}

function operationsOn(handle: FileHandle, release: () => void): Omit<Operations, 'open'> {
  const counted = <T>(promise: Promise<T>, done: Counted, count: (result: T) => number = () => 0): void => {
    promise.then(
      (result) => done(null, count(result)),
      (error) => done(error, 0),
    );
  };
  return {
    read: (_fd, buffer, offset, length, at, done) =>
      counted(handle.read(buffer, offset, length, at), done, (result) => result.bytesRead),
    write: (_fd, buffer, offset, length, at, done) =>
      counted(handle.write(buffer, offset, length, at), done, (result) => result.bytesWritten),
    writev: (_fd, buffers, at, done) => counted(handle.writev(buffers, at), done, (result) => result.bytesWritten),
    fsync: (_fd, done) => counted(handle.sync(), (error) => done(error)),
    close(_fd, done) {
      release();
      counted(handle.close(), (error) => done(error));
    },
  };
}

export class StreamFile {
  readonly #stream: FileStream;
  operations: Operations;
  #busy = false;
  #whenIdle: ((error: Failure) => void) | undefined;

  constructor(stream: FileStream, path: unknown, options: Record<string, unknown>, defaultFlags: string) {
    this.#stream = stream;
    this.operations = (options.fs || fs) as Operations;
    const { fd, flags = defaultFlags, mode = 0o666 } = options;
    if (fd === undefined || fd === null) {
      this.require('open');
      stream.fd = null;
      stream.path = toPath(path);
      stream.flags = flags;
      stream.mode = mode;
    } else if (typeof fd === 'number') {
      stream.fd = toDescriptor(fd);
    } else if (handles().isFileHandle(fd)) {
      if (options.fs) throw methodNotImplemented('FileHandle with fs');
      stream.fd = toDescriptor(fd.fd);
      this.operations = operationsOn(fd, handles().holdOpen(fd)) as Operations;
      fd.once('close', () => stream.close());
    } else {
      throw invalidArgType('options.fd', ['number', 'FileHandle'], fd);
    }
    if (options.autoDestroy) this.require('close');
  }

  require(name: keyof Operations): void {
    validateFunction(this.operations[name], `options.fs.${name}`);
  }

  open(done: Done): void {
    const stream = this.#stream;
    if (typeof stream.fd === 'number') return done();
    if (typeof stream.open === 'function') return this.#openBySubclass(done);
    this.operations.open(stream.path, stream.flags, stream.mode, (error, fd) => {
      if (error) return done(error);
      stream.fd = fd;
      done();
      stream.emit('open', fd);
      stream.emit('ready');
    });
  }

  // Such an open() reports only by emitting 'open' or 'error'. The stream emits the error later, once destroyed.
  #openBySubclass(done: Done): void {
    const stream = this.#stream;
    const { emit } = stream;
    stream.emit = function (type, ...args) {
      if (type === 'open' || type === 'error') {
        stream.emit = emit;
        done(type === 'error' ? (args[0] as Error) : undefined);
      }
      return type === 'error' || emit.call(this, type, ...args);
    };
    stream.open?.();
  }

  begin(): void {
    this.#busy = true;
  }

  end(error: Failure): void {
    this.#busy = false;
    const waiting = this.#whenIdle;
    this.#whenIdle = undefined;
    waiting?.(error);
  }

  /** Waits for an operation in progress: once closed, its descriptor's number could be another file's. */
  close(reason: Failure, flush: boolean, done: Done): void {
    const stream = this.#stream;
    const { fd } = stream;
    if (this.#busy) {
      this.#whenIdle = (error) => this.close(reason || error, flush, done);
    } else if (typeof fd !== 'number') {
      done(reason);
    } else if (flush) {
      this.operations.fsync(fd, (error) => this.close(reason || error, false, done));
    } else {
      this.operations.close(fd, (error) => done(error || reason));
      stream.fd = null;
    }
  }
}
