// The message channel between a parent and its child; both ends are alike. A handle is acknowledged by
// its receiver, and later messages wait for that, so the sender knows when it may close its own copy.
import { codedError, invalidArgType, missingArgs } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateObject } from '../../engine/validate.ts';
import { emitWarning } from '../../engine/warnings.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { EventEmitter } from '../events/emitter.ts';
import { ConnectionHandle } from '../net/connection_handle.ts';
import { Kind } from '../net/descriptor.ts';
import { onData, onEnd, onWriteError, PENDING, Send } from '../net/stream_handle.ts';
import { Queue } from '../stream/queue.ts';
import { errnoException } from '../util/system_errors.ts';
import { attachDescriptor, newChannel, takeDescriptor } from './child_binding.js';
import { type Framing, framingFor } from './ipc_framing.ts';
import type { HandleLabel, Ledger, Parcel } from './ipc_handles.ts';

const handles = lazy(() => import('./ipc_handles.ts'));

/** Past this many unsent bytes, send() returns false. */
const backlogLimit = 128 * 1024;

type Callback = (error: Error | null) => void;

interface SendOptions {
  keepOpen?: boolean;
  swallowErrors?: boolean;
}

interface Outgoing {
  message: unknown;
  handle?: object | undefined;
  options?: SendOptions | undefined;
  callback?: Callback | undefined;
}

interface Internal extends HandleLabel {
  cmd: string;
  msg?: unknown;
}

/** What `process` and a ChildProcess gain from a channel. */
export interface Messenger extends EventEmitter {
  connected: boolean;
  channel: Control | null;
  send(message: unknown, ...rest: unknown[]): boolean;
  disconnect(): void;
}

/** `process.channel`. */
export class Control extends EventEmitter {
  readonly #handle: ConnectionHandle | undefined;
  #isChosen = false;
  #references = 0;

  constructor(handle: ConnectionHandle | undefined) {
    super();
    this.#handle = handle;
  }

  get fd(): number | undefined {
    return this.#handle?.fd;
  }

  ref(): void {
    this.#isChosen = true;
    this.#handle?.ref();
  }

  unref(): void {
    this.#isChosen = true;
    this.#handle?.unref();
  }

  // These two are undocumented, but execa calls them. They have no effect after ref() or unref().

  refCounted(): void {
    if (++this.#references === 1 && !this.#isChosen) this.#handle?.ref();
  }

  unrefCounted(): void {
    if (--this.#references === 0 && !this.#isChosen) this.#handle?.unref();
  }
}

function isInternal(message: unknown): message is Internal {
  const cmd = typeof message === 'object' ? (message as Internal | null)?.cmd : undefined;
  return typeof cmd === 'string' && cmd.length > 5 && cmd.startsWith('NODE_');
}

function validateMessage(message: unknown): void {
  if (message === undefined) throw missingArgs('message');
  const type = typeof message;
  if (type !== 'string' && type !== 'object' && type !== 'number' && type !== 'boolean') {
    throw invalidArgType('message', ['string', 'object', 'number', 'boolean'], message);
  }
}

class Channel {
  readonly #target: Messenger;
  readonly #handle: ConnectionHandle | undefined;
  readonly #framing: Framing;
  readonly #onClosed: (() => void) | undefined;
  #ledger: Ledger | undefined;
  #unacknowledged: Parcel | undefined;
  readonly #afterAcknowledgement = new Queue<Outgoing>();
  /** Defined while the kernel has not taken everything. */
  #afterDrain: Outgoing[] | undefined;
  /** Messages that came before anything listened. */
  #unheard: [message: unknown, handle: object | undefined][] = [];
  #isClosed = false;

  constructor(target: Messenger, fd: number | undefined, mode: string, onClosed: (() => void) | undefined) {
    this.#target = target;
    this.#framing = framingFor(mode);
    this.#onClosed = onClosed;
    this.#handle = fd === undefined ? undefined : new ConnectionHandle(fd, Kind.unix, newChannel(fd));
    target.channel = new Control(this.#handle);
    target.connected = true;
    target.on('newListener', (event: unknown) => {
      if (event === 'message' && this.#unheard.length > 0) nextTick(() => this.#repeatUnheard());
    });
    if (this.#handle === undefined) {
      nextTick(() => this.#close());
    } else {
      this.#handle.owner = this;
      this.#handle.lendData();
      this.#handle.readStart();
    }
  }

  send(message: unknown, rest: unknown[]): boolean {
    let place = 0;
    while (place < rest.length && typeof rest[place] !== 'function') place++;
    const callback = place < rest.length ? (rest[place] as Callback) : undefined;
    const handle = place > 0 ? (rest[0] as object) : undefined;
    const options = place > 1 ? (rest[1] as SendOptions) : undefined;
    if (options !== undefined) validateObject(options, 'options');
    const outgoing = { message, handle, options, callback };
    if (!this.#target.connected) {
      this.#report(outgoing, codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'));
      return false;
    }
    validateMessage(message);
    if (handle) handles().validateSendable(handle);
    if (this.#unacknowledged === undefined) return this.#transmit(outgoing);
    this.#afterAcknowledgement.push(outgoing);
    return this.#afterAcknowledgement.size === 1;
  }

  disconnect(): void {
    if (!this.#target.connected) {
      this.#target.emit('error', codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'));
      return;
    }
    this.#target.connected = false;
    this.#closeIfIdle();
  }

  #transmit(outgoing: Outgoing): boolean {
    const connection = this.#handle;
    if (connection === undefined) {
      this.#report(outgoing, codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'));
      return false;
    }
    let parts = this.#framing.encode(outgoing.message); // first, since it may throw
    let status = 0;
    if (outgoing.handle) {
      this.#ledger ??= new (handles().Ledger)();
      const parcel = handles().pack(outgoing.handle, Boolean(outgoing.options?.keepOpen), this.#ledger);
      if (parcel !== undefined) {
        parts = this.#framing.encode({ cmd: 'NODE_HANDLE', ...parcel.label, msg: outgoing.message });
        status = attachDescriptor(connection.stream, parcel.fd);
        if (status === 0) this.#unacknowledged = parcel;
        else this.#settle(parcel, false);
      }
    }
    if (status === 0) status = connection.write(parts[0], 'utf8', Send.later);
    if (status === 0) status = connection.write(parts[1], 'utf8', Send.now);
    if (status === PENDING) this.#awaitDrain(connection, outgoing);
    else this.#report(outgoing, status < 0 ? errnoException(status, 'write') : null);
    return status === 0 || (status === PENDING && connection.writeQueueSize < backlogLimit);
  }

  #awaitDrain(connection: ConnectionHandle, { options, callback }: Outgoing): void {
    if (this.#afterDrain === undefined) {
      const waiting: Outgoing[] = [];
      this.#afterDrain = waiting;
      connection.afterWrite(PENDING, (error) => {
        this.#afterDrain = undefined;
        for (const outgoing of waiting) this.#report(outgoing, error ?? null);
        this.#closeIfIdle();
      });
    }
    if (callback !== undefined) this.#afterDrain.push({ message: undefined, options, callback });
  }

  #report({ callback, options }: Outgoing, error: Error | null): void {
    if (callback !== undefined) nextTick(callback, error);
    else if (error !== null && !options?.swallowErrors) nextTick(() => this.#target.emit('error', error));
  }

  #tell(message: object): void {
    if (!this.#isClosed) this.#transmit({ message, options: { swallowErrors: true } });
  }

  [onData](chunk: Buffer): void {
    for (const message of this.#framing.decode(chunk)) {
      const cmd = isInternal(message) ? message.cmd : undefined;
      if (cmd === 'NODE_HANDLE') this.#receiveHandle(message as Internal);
      else if (cmd === 'NODE_HANDLE_ACK' || cmd === 'NODE_HANDLE_NACK') this.#acknowledged(cmd === 'NODE_HANDLE_ACK');
      else if (cmd === 'NODE_SOCKET_CLOSED') this.#ledger?.remove((message as Internal).key as number);
      else nextTick(Channel.#deliver, this, message, undefined);
    }
    this.#closeIfIdle();
  }

  [onEnd](): void {
    this.#close();
  }

  [onWriteError](): void {}

  #receiveHandle(wrapper: Internal): void {
    const fd = takeDescriptor((this.#handle as ConnectionHandle).stream);
    this.#tell({ cmd: fd < 0 ? 'NODE_HANDLE_NACK' : 'NODE_HANDLE_ACK' });
    if (fd < 0) return;
    const handle = handles().unpack(wrapper, fd, (key) => this.#tell({ cmd: 'NODE_SOCKET_CLOSED', key }));
    nextTick(Channel.#deliver, this, wrapper.msg, handle);
  }

  #settle(parcel: Parcel, hasArrived: boolean): void {
    parcel.afterDelivery?.();
    if (!hasArrived && parcel.label.key !== undefined) this.#ledger?.remove(parcel.label.key);
  }

  #acknowledged(hasArrived: boolean): void {
    const parcel = this.#unacknowledged;
    if (parcel === undefined) return;
    if (!hasArrived)
      emitWarning('Handle did not reach the receiving process correctly', 'SentHandleNotReceivedWarning');
    this.#unacknowledged = undefined;
    this.#settle(parcel, hasArrived);
    while (this.#unacknowledged === undefined && this.#afterAcknowledgement.size > 0) {
      this.#transmit(this.#afterAcknowledgement.shift());
    }
  }

  // Each in a tick of its own, so that a listener which throws loses no later message.
  static #deliver(channel: Channel, message: unknown, handle: object | undefined): void {
    const target = channel.#target;
    if (isInternal(message)) target.emit('internalMessage', message, handle);
    else if (channel.#unheard.length > 0 || target.listenerCount('message') === 0)
      channel.#unheard.push([message, handle]);
    else target.emit('message', message, handle);
  }

  #repeatUnheard(): void {
    for (const [message, handle] of this.#unheard.splice(0)) nextTick(Channel.#deliver, this, message, handle);
  }

  /** After disconnect(), what is already on its way in either direction still arrives. */
  #closeIfIdle(): void {
    if (this.#target.connected) return;
    if (this.#unacknowledged === undefined && this.#afterDrain === undefined && !this.#framing.isMidMessage)
      this.#close();
  }

  #close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#target.connected = false;
    this.#target.channel = null;
    this.#handle?.close();
    this.#unacknowledged?.afterDelivery?.();
    this.#ledger?.clear();
    for (const outgoing of this.#afterAcknowledgement.takeAll()) {
      if (outgoing.callback) this.#report(outgoing, codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'));
    }
    nextTick(() => this.#target.emit('disconnect'));
    if (this.#onClosed !== undefined) nextTick(this.#onClosed);
  }
}

/** With no `fd`, as for a child that did not start, the channel closes at once. */
export function openChannel(
  emitter: EventEmitter,
  fd: number | undefined,
  mode: string,
  onClosed?: () => void,
): Messenger {
  const target = emitter as Messenger;
  const channel = new Channel(target, fd, mode, onClosed);
  target.send = (message, ...rest) => channel.send(message, rest);
  target.disconnect = () => channel.disconnect();
  return target;
}
