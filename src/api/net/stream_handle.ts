// JavaScript's side of a C++ Stream (stream.h). A layer such as TLS extends this with its own Stream,
// copies `fd` and `kind` from the handle beneath, and gives the result to a Socket.
import { type AsyncContext, asResource, currentContext, isTracked, setContext } from '../../engine/async_context.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { encodingId, UTF8 } from '../buffer/encodings.ts';
import { FastBuffer } from '../buffer/fast_buffer.ts';
import { errnoException } from '../util/system_errors.ts';
import * as native from './connection_binding.js';
import { ECANCELED, ENOTCONN, Kind } from './descriptor.ts';
import { Handle, type ResourceType } from './handle.ts';
import { borrowFromWindow, copyFromWindow, openWindow } from './window.ts';

/** In the order of Stream::Event. */
const Event = { data: 0, shortData: 1, lentData: 2, end: 3, drained: 4, shutDown: 5, connected: 6 } as const;

const requestTypes: Record<number, string> = {
  [Event.drained]: 'SimpleWriteWrap',
  [Event.shutDown]: 'SimpleShutdownWrap',
  [Event.connected]: 'ConnectWrap',
};

const asyncTypes: Record<string, string> = { TCPSocketWrap: 'TCPWRAP', PipeWrap: 'PIPEWRAP', TTYWrap: 'TTYWRAP' };

/** When a write goes to the kernel: as the callback ends, now, or within Stream::Leeway::kWrite. */
export const Send = { later: 0, now: 1, firstNow: 2 } as const;

/** A write's status when some of it has to wait. */
export const PENDING = 1;

export const onData: unique symbol = Symbol('onData');
/** With EOF or an error. */
export const onEnd: unique symbol = Symbol('onEnd');
/** A write failed after it had been reported done. */
export const onWriteError: unique symbol = Symbol('onWriteError');

export interface StreamOwner {
  [onData](chunk: Buffer): void;
  [onEnd](status: number): void;
  [onWriteError](error: Error): void;
}

type Done = (error?: Error) => void;

/** At most one of a connect, a write and a shutdown is awaited at a time. */
interface Awaited {
  event: number;
  context: AsyncContext;
  settle(status: number): void;
}

// As Stream::kCorkLimit. Less is copied, since it may be left corked and a writer that is told it is done may reuse it.
const corkLimit = 16 * 1024;

function settle(awaited: Awaited, status: number): void {
  setContext(awaited.context);
  awaited.settle(status);
}

function dispatch(this: StreamHandle, event: number, value: number & ArrayBuffer): void {
  const { owner, awaited } = this;
  if (event === Event.shortData) {
    owner?.[onData](copyFromWindow(value));
  } else if (event === Event.data) {
    owner?.[onData](new FastBuffer(value));
  } else if (event === Event.lentData) {
    owner?.[onData](borrowFromWindow(value));
  } else if (event === Event.end) {
    this.reading = false;
    owner?.[onEnd](value);
  } else if (awaited?.event === event) {
    this.awaited = undefined;
    settle(awaited, value);
  } else if (event === Event.drained && value < 0) {
    owner?.[onWriteError](errnoException(value, 'write'));
  }
}

export class StreamHandle extends Handle {
  declare readonly stream: native.NativeStream;
  owner: StreamOwner | undefined = undefined;
  reading = false;
  /** Not for a standard stream or a child's, where the order among several descriptors shows. */
  declare mayCork: boolean;
  awaited: Awaited | undefined = undefined;

  constructor(stream: native.NativeStream, fd: number, kind: number, type?: ResourceType) {
    super(fd, kind, type);
    this.stream = stream;
    this.mayCork = kind === Kind.tcp;
    openWindow();
    const asyncType = isTracked() ? asyncTypes[type ?? ''] : undefined;
    if (asyncType === undefined) this.adoptContext();
    else asResource(asyncType, this, () => this.adoptContext());
  }

  /** From now on, data arrives in the caller's async context. */
  adoptContext(): void {
    if (!this.closed) native.listenToStream(this.stream, dispatch.bind(this));
  }

  /** From now on, a chunk is valid only during the call that delivers it. */
  lendData(): void {
    native.lendData(this.stream);
  }

  readStart(): number {
    if (this.closed) return ENOTCONN;
    this.reading = true;
    native.setReading(this.stream, true);
    return 0;
  }

  readStop(): number {
    this.reading = false;
    native.setReading(this.stream, false);
    return 0;
  }

  /** Gives zero, PENDING or an error. */
  write(chunk: string | Uint8Array, encoding: string | undefined, when: number): number {
    if (typeof chunk === 'string') return native.writeText(this.stream, chunk, encodingId(encoding) ?? UTF8, when);
    if (chunk.length < corkLimit) return native.writeCopy(this.stream, chunk, when);
    return native.writeHeld(this.stream, chunk, when);
  }

  /** Calls back once the write that gave `status` is over, which may be at once. */
  afterWrite(status: number, done: Done): void {
    if (status === PENDING) this.await(Event.drained, (outcome) => this.afterWrite(outcome, done));
    else done(status < 0 ? errnoException(status, 'write') : undefined);
  }

  /** It has no descriptor or stream beneath it yet. */
  protected get isUnconnected(): boolean {
    return false;
  }

  /** `done` is called only if the status is zero. */
  shutdown(done: (status: number) => void): number {
    if (this.closed || this.isUnconnected) return ENOTCONN;
    this.await(Event.shutDown, done);
    native.shutDown(this.stream);
    return 0;
  }

  protected awaitConnection(done: (status: number) => void): void {
    this.await(Event.connected, done);
  }

  private await(event: number, done: (status: number) => void): void {
    this.awaited = { event, context: currentContext(), settle: done };
  }

  get bytesRead(): number {
    return native.bytesRead(this.stream);
  }

  get bytesWritten(): number {
    return native.bytesWritten(this.stream);
  }

  get writeQueueSize(): number {
    return native.queuedBytes(this.stream);
  }

  pendingRequest(): string | undefined {
    return this.awaited && requestTypes[this.awaited.event];
  }

  idleMs(): number {
    return native.idleMs(this.stream);
  }

  protected override applyReference(): void {
    native.referenceStream(this.stream, this.referenced);
  }

  protected override release(): void {
    native.closeStream(this.stream);
    const { awaited } = this;
    this.awaited = undefined;
    this.reading = false;
    if (awaited !== undefined) native.inClosePhase(() => settle(awaited, ECANCELED));
  }
}
