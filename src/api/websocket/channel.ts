// An open WebSocket connection: messages each way, pings, and the closing handshake.
// What one callback sends is corked, and goes in one system call.
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { allocatePooled } from '../buffer/allocation.ts';
import { Buffer } from '../buffer/buffer.ts';
import { decodeWhole, encodedSize, isUtf8 } from '../buffer/buffer_binding.js';
import { UTF8 } from '../buffer/encodings.ts';
import { fill } from '../crypto/random.ts';
import { ownBytes } from '../fetch/incoming_body.ts';
import type { Socket } from '../net/socket.ts';
import { clearTimeout, setTimeout, type Timeout } from '../timers/timeouts.ts';
import type { Inflater } from './inflater.ts';
import { type FrameReader, newReader, readMessage, writeFrame } from './websocket_binding.js';

const inflaters = lazy(() => import('./inflater.ts'));

/** As Opcode in frames.h. */
const Opcode = { text: 1, binary: 2, close: 8, ping: 9, pong: 10 } as const;
/** As in websocket_binding.cc. `kind` is an opcode, or the close code of a failure. */
const Fact = { offset: 0, kind: 1, isCompressed: 2, count: 3 } as const;
export const CloseCode = {
  normal: 1000,
  protocolError: 1002,
  none: 1005,
  lost: 1006,
  invalidData: 1007,
  tooBig: 1009,
  internalError: 1011,
};

const largestMessage = 128 * 1024 * 1024;
const closingMs = 30_000;

export interface ChannelListener {
  onMessage(data: string | ArrayBuffer): void;
  onProbe(kind: 'ping' | 'pong', payload: Buffer): void;
  /** The server has begun the closing handshake, or the connection has failed. */
  onClosing(): void;
  /** With an error unless the handshake was completed. */
  onClosed(code: number, reason: string, error: unknown): void;
}

const facts = new Uint32Array(Fact.count);
const masks = new Int32Array(1024);
let masksLeft = 0;

function nextMask(): number {
  if (masksLeft === 0) {
    fill(new Uint8Array(masks.buffer));
    masksLeft = masks.length;
  }
  return masks[--masksLeft] as number;
}

const sizeOf = (payload: string | Uint8Array): number =>
  typeof payload === 'string' ? encodedSize(payload, UTF8) : payload.length;

/** As header_size() in frames.h. */
const headerSize = (size: number): number => (size <= 125 ? 6 : size <= 0xffff ? 8 : 14);

const mayBeSent = (code: number): boolean =>
  (code >= 1000 && code <= 1014 && (code < 1004 || code > 1006)) || (code >= 3000 && code < 5000);

export class Channel {
  /** Bytes of messages that the kernel has not taken. */
  unsent = 0;
  readonly #socket: Socket;
  readonly #listener: ChannelListener;
  readonly #reader: FrameReader;
  #inflater: Inflater | undefined = undefined;
  #isCorked = false;
  /** The answer to the latest ping, while the server is not reading. */
  #owedPong: Uint8Array | undefined = undefined;
  #hasSentClose = false;
  #received: [code: number, reason: string] | undefined = undefined;
  #error: unknown = undefined;
  #closingTimer: Timeout | undefined = undefined;

  constructor(socket: Socket, allowsCompression: boolean, listener: ChannelListener) {
    this.#socket = socket;
    this.#listener = listener;
    this.#reader = newReader(allowsCompression, largestMessage);
    socket.on('error', (error: unknown) => {
      this.#error ??= error;
    });
    socket.on('drain', () => this.#owedPong && this.#pong(this.#owedPong));
    socket.on('end', () => socket.end()).on('close', () => this.#onClosed());
  }

  startReading(): void {
    this.#socket.on('data', (chunk: Buffer) => this.#read(chunk)).resume();
  }

  #read(chunk: Uint8Array): void {
    for (let offset = 0; offset < chunk.length && this.#received === undefined && this.#error === undefined; ) {
      facts[Fact.offset] = offset;
      const value = readMessage(this.#reader, chunk, facts);
      if (value === undefined) return;
      offset = facts[Fact.offset] as number;
      const kind = facts[Fact.kind] as number;
      if (kind > Opcode.pong) this.fail(kind, new Error(value as string));
      else if (facts[Fact.isCompressed] !== 0) this.#inflate(kind, value as ArrayBuffer);
      else if (kind < Opcode.close) this.#listener.onMessage(value);
      else if (kind === Opcode.close) this.#onCloseFrame(Buffer.from(value as ArrayBuffer));
      else this.#onProbe(kind === Opcode.ping, Buffer.from(value as ArrayBuffer));
    }
  }

  #inflate(opcode: number, compressed: ArrayBuffer): void {
    let bytes: Uint8Array | undefined;
    try {
      this.#inflater ??= new (inflaters().Inflater)();
      bytes = this.#inflater.inflate(new Uint8Array(compressed), largestMessage);
    } catch (error) {
      return this.fail(CloseCode.invalidData, error);
    }
    if (bytes === undefined) this.fail(CloseCode.tooBig, new Error('Max decompressed message size exceeded'));
    else if (opcode === Opcode.binary) this.#listener.onMessage(ownBytes(bytes).buffer);
    else if (isUtf8(bytes)) this.#listener.onMessage(decodeWhole(bytes, UTF8));
    else this.fail(CloseCode.invalidData, new Error('Received invalid UTF-8 in text frame.'));
  }

  #onProbe(isPing: boolean, payload: Buffer): void {
    if (isPing) this.#pong(payload);
    this.#listener.onProbe(isPing ? 'ping' : 'pong', payload);
  }

  #pong(payload: Uint8Array): void {
    const mustWait = this.#socket.writableNeedDrain;
    this.#owedPong = mustWait ? payload : undefined;
    if (!mustWait) this.#write(Opcode.pong, payload, payload.length);
  }

  #onCloseFrame(payload: Buffer): void {
    const code = payload.length < 2 ? undefined : payload.readUInt16BE(0);
    const reason = payload.subarray(2);
    if (code === undefined ? payload.length > 0 : !mayBeSent(code)) {
      return this.fail(CloseCode.protocolError, new Error('Invalid status code'));
    }
    if (!isUtf8(reason)) return this.fail(CloseCode.invalidData, new Error('Invalid UTF-8'));
    this.#received = [code ?? CloseCode.none, reason.toString()];
    this.#listener.onClosing();
    this.close(code, '');
    this.#socket.end();
  }

  #write(opcode: number, payload: string | Uint8Array, size: number, onWritten?: (error?: Error | null) => void): void {
    const socket = this.#socket;
    if (this.#hasSentClose || !socket.writable) return;
    const frame = allocatePooled(headerSize(size) + size);
    writeFrame(frame, opcode, payload, size, nextMask());
    if (!this.#isCorked) {
      this.#isCorked = true;
      socket.cork();
      nextTick(Channel.#uncork, this);
    }
    socket.write(frame, onWritten);
  }

  static #uncork(channel: Channel): void {
    channel.#isCorked = false;
    channel.#socket.uncork();
  }

  send(payload: string | Uint8Array): void {
    const size = sizeOf(payload);
    this.unsent += size;
    this.#write(typeof payload === 'string' ? Opcode.text : Opcode.binary, payload, size, (error) => {
      if (!error) this.unsent -= size;
    });
  }

  /** Begins the closing handshake, or answers it. A server that never finishes it is cut off. */
  close(code: number | undefined, reason: string): void {
    if (this.#hasSentClose || this.#socket.destroyed) return;
    const payload = code === undefined ? Buffer.alloc(0) : Buffer.from(`..${reason}`);
    if (code !== undefined) payload.writeUInt16BE(code);
    this.#write(Opcode.close, payload, payload.length);
    this.#hasSentClose = true;
    const socket = this.#socket;
    const cutOffIfIdle = (): void => {
      if ((socket._handle?.idleMs?.() ?? closingMs) >= closingMs / 2 || socket.writableLength === 0) socket.destroy();
      else this.#closingTimer?.refresh();
    };
    this.#closingTimer = setTimeout(cutOffIfIdle, closingMs).unref();
  }

  fail(code: number, error: unknown): void {
    this.#error ??= error;
    this.#listener.onClosing();
    this.close(code, '');
    this.#socket.destroySoon();
  }

  #onClosed(): void {
    clearTimeout(this.#closingTimer);
    this.#inflater?.close();
    if (this.#received !== undefined) this.#listener.onClosed(...this.#received, undefined);
    else
      this.#listener.onClosed(CloseCode.lost, '', this.#error ?? new Error('The connection ended with no close frame'));
  }
}
