// net.Socket: a Duplex over a StreamHandle. Connecting is in connect.ts, and options are in socket_options.ts.
// State is under symbols, not #private, because packages wrap sockets in proxies.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateFunction, validateInt32 } from '../../engine/validate.ts';
import { Buffer } from '../buffer/buffer.ts';
import type { BufferEncoding } from '../buffer/encodings.ts';
import { type Done, Duplex, type PendingWrite } from '../stream/duplex.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { noCallback } from '../stream/writable_state.ts';
import { errnoException } from '../util/system_errors.ts';
import { normalizeArgs } from './arguments.ts';
import type { ConnectOptions } from './connect.ts';
import { ConnectionHandle } from './connection_handle.ts';
import { EOF, isStreamKind, Kind } from './descriptor.ts';
import type { AddressInfo } from './handle.ts';
import { checkedDuration, IdleTimer } from './idle_timer.ts';
import type { Onread } from './onread.ts';
import { kindOf, resetOnClose } from './socket_binding.js';
import { Extras, extrasFrom, type SocketOptions, streamOptions, toSeconds } from './socket_options.ts';
import { onData, onEnd, onWriteError, Send, StreamHandle } from './stream_handle.ts';

export type { SocketOptions };

const connecting = lazy(() => import('./connect.ts'));
const boundSockets = lazy(() => import('./bound_socket.ts'));

/** Whoever counts this socket among its connections. */
export interface ConnectionCounter {
  _connections: number;
  _emitCloseIfDrained(): void;
}

export const kExtras: unique symbol = Symbol('extras');
export const kNoDelay: unique symbol = Symbol('noDelay');
const kIdleTimer: unique symbol = Symbol('idleTimer');
const kLastHandle: unique symbol = Symbol('lastHandle');

export function extrasOf(socket: Socket): Extras {
  return (socket[kExtras] ??= new Extras());
}

/** For bytes that move without the socket's seeing them: a timeout that has fired starts again. */
export function noteActivity(socket: Socket): void {
  socket[kIdleTimer]?.wake();
}

const socketClosed = (): Error => codedError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed');

function handleOver(fd: number): ConnectionHandle {
  validateInt32(fd, 'fd', 0);
  const kind = kindOf(fd);
  if (isStreamKind(kind)) return new ConnectionHandle(fd, kind);
  const name = { [Kind.file]: 'FILE', [Kind.terminal]: 'TTY', [Kind.udp]: 'UDP' }[kind] ?? 'UNKNOWN';
  throw codedError(TypeError, 'ERR_INVALID_FD_TYPE', `Unsupported fd type: ${name}`);
}

/** Makes the handle the socket's own. */
export function attachHandle(socket: Socket, handle: StreamHandle): void {
  socket._handle = handle;
  handle.owner = socket;
  const extras = socket[kExtras];
  if (extras?.onread !== undefined) handle.lendData();
  if (extras?.unreferenced) handle.unref();
}

function refuseWritesAfterEnd(this: Socket): void {
  if (!this.allowHalfOpen) this.write = writeAfterPeerEnded;
}

function writeAfterPeerEnded(this: Socket, chunk: unknown, encoding?: string | Done | null, callback?: Done | null) {
  if (!this.writableEnded) return Duplex.prototype.write.call(this, chunk, encoding, callback);
  const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
  const done = typeof encoding === 'function' ? encoding : callback;
  if (typeof done === 'function') nextTick(done, error);
  this.destroy(error);
  return false;
}

/** Makes a socket that has been used ready for another connection. */
export function prepareReuse(socket: Socket): void {
  if (socket.write === writeAfterPeerEnded) Reflect.deleteProperty(socket, 'write');
  if (!socket.destroyed) return;
  socket._undestroy();
  socket._handle = socket._sockname = socket._peername = null;
  if (socket[kExtras] !== undefined) socket[kExtras].resetting = false;
}

type Piece = Omit<PendingWrite, 'callback'>;

function writeAll(handle: StreamHandle, pieces: Piece[], urgency: number): number {
  let status = 0;
  for (let i = 0; i < pieces.length && status >= 0; i++) {
    const { chunk, encoding } = pieces[i] as Piece;
    status = handle.write(chunk as string, encoding, i === pieces.length - 1 ? urgency : Send.later);
  }
  return status;
}

function writeOnceConnected(socket: Socket, pieces: Piece[], done: Done): void {
  socket._pendingData = pieces;
  const onClose = (): void => {
    socket.off('connect', onConnect);
    const message = 'Socket closed before the connection was established';
    done(codedError(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', message));
  };
  const onConnect = (): void => {
    socket.off('close', onClose);
    socket._pendingData = null;
    socket._writeGeneric(true, pieces, '', done);
  };
  socket.once('connect', onConnect).once('close', onClose);
}

/** A callback must learn what the kernel said, so its write cannot be left corked. */
function urgencyOf(socket: Socket, handle: StreamHandle): number {
  return handle.mayCork && socket._writableState.writecb === noCallback ? Send.firstNow : Send.now;
}

function sizeOf(writes: readonly Piece[]): number {
  let size = 0;
  for (const { chunk, encoding } of writes) size += Buffer.byteLength(chunk as string, encoding as BufferEncoding);
  return size;
}

function continueOnread(socket: Socket, onread: Onread): void {
  onread.deliverUnread();
  if (!onread.paused && !socket.connecting) socket._handle?.readStart();
}

function resumeOnread(socket: Socket): void {
  const onread = socket[kExtras]?.onread;
  if (!onread?.paused) return;
  onread.paused = false;
  nextTick(continueOnread, socket, onread);
}

class SocketClass extends Duplex {
  connecting = false;
  _hadError = false;
  _parent: Socket | null = null;
  _host: string | null = null;
  _handle: StreamHandle | null = null;
  _sockname: Partial<AddressInfo> | null = null;
  _peername: Partial<AddressInfo> | null = null;
  /** What waits for the connection. */
  _pendingData: Piece[] | null = null;
  server: object | null = null;
  _server: ConnectionCounter | null = null;
  [kNoDelay] = false;
  [kExtras]: Extras | undefined = undefined;
  [kIdleTimer]: IdleTimer | undefined = undefined;
  [kLastHandle]: StreamHandle | undefined = undefined;
  declare timeout?: number;
  declare autoSelectFamilyAttemptedAddresses?: string[];

  constructor(given?: SocketOptions | number | null) {
    const options: SocketOptions = typeof given === 'number' ? { fd: given } : (given ?? {});
    super(streamOptions(options));
    this[kNoDelay] = Boolean(options.noDelay);
    this[kExtras] = extrasFrom(options, this);
    this.on('end', refuseWritesAfterEnd);

    const handle = options.handle ?? (options.fd === undefined ? undefined : handleOver(options.fd));
    if (!handle) return;
    if (!(handle instanceof StreamHandle) && handle instanceof boundSockets().BoundSocket) {
      extrasOf(this).bound = boundSockets().adoptBound(handle);
      return;
    }
    attachHandle(this, handle);
    if (this.destroyed) handle.close(); // by a signal that had been aborted already
    if (options.readable === false) return;
    if (options.pauseOnCreate) this._readableState.flowing = false;
    else if (!options.manualStart) this.read(0);
  }

  connect(...args: unknown[]): this {
    const [options, callback] = normalizeArgs<ConnectOptions>(args);
    connecting().connect(this, options, callback);
    return this;
  }

  [onData](chunk: Buffer): void {
    this[kIdleTimer]?.wake();
    const onread = this[kExtras]?.onread;
    if (onread !== undefined) onread.deliver(chunk);
    if (onread === undefined ? !this.push(chunk) : onread.paused) this._handle?.readStop();
  }

  [onEnd](status: number): void {
    if (status !== EOF) {
      this.destroy(errnoException(status, 'read'));
      return;
    }
    this.push(null);
    this.read(0);
  }

  [onWriteError](error: Error): void {
    this.destroy(error);
  }

  override _read(): void {
    const handle = this._handle;
    if (handle === null || handle.reading || this.connecting) return;
    const onread = this[kExtras]?.onread;
    if (onread?.paused || onread?.hasUnread) return;
    const status = handle.readStart();
    if (status < 0) this[onEnd](status);
  }

  override read(size?: number): unknown {
    if (size !== 0) resumeOnread(this);
    return super.read(size);
  }

  override pause(): this {
    const onread = this[kExtras]?.onread;
    if (onread !== undefined) {
      onread.paused = true;
      this._handle?.readStop();
    }
    return super.pause();
  }

  override resume(): this {
    resumeOnread(this);
    return super.resume();
  }

  override _write(chunk: unknown, encoding: string, done: Done): void {
    this._writeGeneric(false, chunk, encoding, done);
  }

  override _writev(writes: PendingWrite[], done: Done): void {
    this._writeGeneric(true, writes, '', done);
  }

  /** Every write passes here, where interceptors catch it. */
  _writeGeneric(isList: boolean, data: unknown, encoding: string, done: Done): void {
    const handle = this._handle;
    if (this.connecting)
      return writeOnceConnected(this, isList ? (data as Piece[]) : [{ chunk: data, encoding }], done);
    if (handle === null) return done(socketClosed());
    this[kIdleTimer]?.wake();
    const urgency = urgencyOf(this, handle);
    const status = isList
      ? writeAll(handle, data as Piece[], urgency)
      : handle.write(data as string, encoding, urgency);
    handle.afterWrite(status, done);
  }

  override _final(done: Done): void {
    if (this.connecting) this.once('connect', () => this._final(done));
    else if (this._handle === null || this._handle.shutdown(() => done()) !== 0) done();
  }

  override _destroy(error: Error | null, done: Done): void {
    this.connecting = false;
    this[kIdleTimer]?.stop();
    this[kIdleTimer] = undefined;
    this[kExtras]?.bound?.close();
    const handle = this._handle;
    if (handle) {
      if (this[kExtras]?.resetting) resetOnClose(handle.fd);
      this[kLastHandle] = handle;
      handle.close(() => this.emit('close', Boolean(error)));
      this._handle = this._sockname = null;
      done(error);
    } else {
      done(error);
      nextTick(() => this.emit('close'));
    }
    const counter = this._server;
    if (!counter) return;
    counter._connections--;
    counter._emitCloseIfDrained?.();
  }

  destroySoon(): void {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  }

  resetAndDestroy(): this {
    if (!this._handle) return this.destroy(socketClosed());
    if (this._handle.kind !== Kind.tcp) {
      throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
    }
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    extrasOf(this).resetting = true;
    return this.destroy();
  }

  setTimeout(ms: number, callback?: () => void): this {
    if (this.destroyed) return this;
    this.timeout = ms;
    const duration = checkedDuration(ms, 'msecs');
    if (callback !== undefined) validateFunction(callback, 'callback');
    this[kIdleTimer]?.stop();
    this[kIdleTimer] = duration === 0 ? undefined : new IdleTimer(this, duration);
    if (callback === undefined) return this;
    return duration === 0 ? this.removeListener('timeout', callback) : this.once('timeout', callback);
  }

  _onTimeout(): void {
    this.emit('timeout');
  }

  /** Counts as activity. */
  _unrefTimer(): void {
    for (let socket: Socket | null = this; socket; socket = socket._parent) socket[kIdleTimer]?.restart();
  }

  setNoDelay(given?: unknown): this {
    const enable = given === undefined || Boolean(given);
    if (enable !== this[kNoDelay]) this._handle?.setNoDelay?.(enable);
    this[kNoDelay] = enable;
    return this;
  }

  setKeepAlive(given?: unknown, delayMs?: number, intervalMs?: number, count?: number): this {
    if (typeof given === 'object' && given !== null) {
      const options = given as { enable?: boolean; initialDelay?: number; interval?: number; count?: number };
      return this.setKeepAlive(Boolean(options.enable), options.initialDelay, options.interval, options.count);
    }
    const enable = Boolean(given);
    const delay = toSeconds(delayMs);
    const interval = intervalMs === undefined ? undefined : toSeconds(intervalMs);
    const probes = count === undefined ? undefined : count | 0;
    const extras = extrasOf(this);
    const isSame =
      delay === extras.keepAliveDelay && interval === extras.keepAliveInterval && probes === extras.keepAliveCount;
    if (enable === extras.keepAlive && (isSame || !enable)) return this;
    extras.keepAlive = enable;
    extras.keepAliveDelay = delay;
    extras.keepAliveInterval = interval;
    extras.keepAliveCount = probes;
    this._handle?.setKeepAlive?.(enable, delay, interval, probes);
    return this;
  }

  setTypeOfService(tos: number): this {
    if (Number.isNaN(tos)) throw invalidArgType('tos', 'number', tos);
    validateInt32(tos, 'tos', 0, 255);
    extrasOf(this).typeOfService = tos;
    const status = this._handle && this._handle.fd >= 0 ? this._handle.typeOfService(tos) : 0;
    if (status < 0) throw errnoException(status, 'setTypeOfService');
    return this;
  }

  getTypeOfService(): number {
    if (!this._handle || this._handle.fd < 0) return this[kExtras]?.typeOfService ?? 0;
    const tos = this._handle.typeOfService();
    if (tos < 0) throw errnoException(tos, 'getTypeOfService');
    return tos;
  }

  ref(): this {
    if (this[kExtras] !== undefined) this[kExtras].unreferenced = false;
    this._handle?.ref?.();
    return this;
  }

  unref(): this {
    extrasOf(this).unreferenced = true;
    this._handle?.unref?.();
    return this;
  }

  address(): Partial<AddressInfo> {
    return this._getsockname();
  }

  _getsockname(): Partial<AddressInfo> {
    if (this._sockname) return this._sockname;
    const name = {};
    const status = (this._handle ?? this[kExtras]?.bound)?.getsockname?.(name);
    if (status === 0 && !this.connecting) this._sockname = name;
    return name;
  }

  _getpeername(): Partial<AddressInfo> {
    if (this._peername) return this._peername;
    const name = {};
    if (!this.connecting && this._handle?.getpeername?.(name) === 0) this._peername = name;
    return name;
  }

  get localAddress(): string | undefined {
    return this._getsockname().address;
  }

  get localPort(): number | undefined {
    return this._getsockname().port;
  }

  get localFamily(): string | undefined {
    return this._getsockname().family;
  }

  get remoteAddress(): string | undefined {
    return this._getpeername().address;
  }

  get remotePort(): number | undefined {
    return this._getpeername().port;
  }

  get remoteFamily(): string | undefined {
    return this._getpeername().family;
  }

  get _connecting(): boolean {
    return this.connecting;
  }

  get pending(): boolean {
    return !this._handle || this.connecting;
  }

  get readyState(): string {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  get bufferSize(): number | undefined {
    return this._handle ? this.writableLength : undefined;
  }

  get bytesRead(): number {
    return (this._handle ?? this[kLastHandle])?.bytesRead ?? 0;
  }

  get _bytesDispatched(): number {
    return (this._handle ?? this[kLastHandle])?.bytesWritten ?? 0;
  }

  get bytesWritten(): number | undefined {
    const buffered = this.writableBuffer;
    return buffered && this._bytesDispatched + sizeOf(buffered) + sizeOf(this._pendingData ?? []);
  }
}

export type Socket = SocketClass;
export const Socket = legacyClass(SocketClass, 'Socket');

export function connect(...args: unknown[]): Socket {
  const normalized = normalizeArgs<SocketOptions & { timeout?: number }>(args);
  const [options] = normalized;
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}
