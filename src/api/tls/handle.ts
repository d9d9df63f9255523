// The handle of a TLSSocket: a C++ Layer, over a connection of its own or over another socket's.
import { nextTick } from '../../engine/ticks.ts';
import { Buffer } from '../buffer/buffer.ts';
import type { BufferEncoding } from '../buffer/encodings.ts';
import { ConnectionHandle, type ConnectRequest } from '../net/connection_handle.ts';
import { EBADF, Kind } from '../net/descriptor.ts';
import type { Socket } from '../net/socket.ts';
import { StreamHandle } from '../net/stream_handle.ts';
import type { Chain } from './certificates.ts';
import * as native from './layer_binding.js';
import { Context } from './secure_context.ts';

/** As Engine::Interest. */
export const Interest = {
  keylog: 1,
  sessions: 2,
  resumption: 4,
  identity: 8,
  protocol: 16,
  sharedKey: 32,
  status: 64,
} as const;

/** In the order of Layer::Notice. */
export const Notice = {
  handshakeDone: 0,
  failed: 1,
  renegotiation: 2,
  keyLine: 3,
  session: 4,
  wantsSession: 5,
  wantsIdentity: 6,
  wantsProtocol: 7,
  wantsSharedKey: 8,
  status: 9,
} as const;

type NoticeListener = (handle: TlsHandle, notice: number, first: never, second: never) => void;

const noBytes = new Uint8Array(0);

/** What the socket had read before it was wrapped, or has been given back with unshift(). */
function takeBuffered(socket: Socket): Uint8Array {
  const chunks: Uint8Array[] = [];
  while (socket.readableLength > 0) {
    const chunk = socket.read() as Uint8Array | string | null;
    if (chunk === null) break;
    chunks.push(typeof chunk === 'string' ? Buffer.from(chunk, socket.readableEncoding as BufferEncoding) : chunk);
  }
  return chunks.length === 0 ? noBytes : Buffer.concat(chunks);
}

export class TlsHandle extends StreamHandle {
  /** The socket that is wrapped. Packages know it by this name. */
  _parentWrap: Socket | undefined = undefined;
  connection: ConnectionHandle | undefined = undefined;
  interests = 0;
  /** The peer's renegotiations in the current window, and when the last one was. */
  handshakes = 0;
  lastHandshakeMs = 0;
  /** Kept by describePeer until the next handshake. Null once it has been asked for. */
  peerChain: Chain | null | undefined = undefined;
  readonly #onNotice: (notice: number, first: never, second: never) => void;

  constructor(context: Context, isServer: boolean, listener: NoticeListener) {
    const onNotice = (notice: number, first: never, second: never): void => listener(this, notice, first, second);
    super(native.newLayer(Context.ready(context), isServer, onNotice), -1, Kind.tcp);
    this.#onNotice = onNotice;
  }

  /** The handle beneath. */
  get _parent(): StreamHandle | undefined {
    return this.connection ?? this._parentWrap?._handle ?? undefined;
  }

  addInterest(interest: number): void {
    if (!this.closed) native.setInterests(this.stream, (this.interests |= interest));
  }

  protected override get isUnconnected(): boolean {
    return this._parent === undefined;
  }

  /** As ConnectionHandle's. */
  connect(request: ConnectRequest, address: string, port: number | undefined): number {
    const connection = (this.connection ??= new ConnectionHandle(-1, port === undefined ? Kind.unix : Kind.tcp));
    const { oncomplete } = request;
    connection.setReferenced(this.referenced);
    request.oncomplete = (status) => {
      if (status === 0) native.attach(this.stream, connection.stream, noBytes);
      oncomplete(status);
    };
    return connection.connect(request, address, port);
  }

  /** Takes over the input of the wrapped socket, which must be connected, and follows its output. */
  takeOver(): void {
    const socket = this._parentWrap as Socket;
    const head = takeBuffered(socket);
    const beneath = socket._handle;
    if (beneath === null || this.closed) return;
    native.attach(this.stream, beneath.stream, head);
    if (socket.writableLength === 0 || socket.writableEnded) return;
    native.pause(this.stream);
    socket.write(noBytes, () => native.resume(this.stream));
  }

  /** As in Node, a write is never done at once. What follows it in the same tick then shares one record. */
  override afterWrite(status: number, done: (error?: Error) => void): void {
    if (status === 0) nextTick(done);
    else super.afterWrite(status, done);
  }

  override setNoDelay(enable: boolean): number {
    if (this._parentWrap === undefined) return super.setNoDelay(enable);
    this._parentWrap.setNoDelay(enable);
    return 0;
  }

  override setKeepAlive(enable: boolean, delay: number, interval?: number, count?: number): number {
    if (!this._parentWrap?.pending) return this._parent?.setKeepAlive(enable, delay, interval, count) ?? EBADF;
    this._parentWrap.setKeepAlive(enable, delay * 1000, interval && interval * 1000, count);
    return 0;
  }

  // The next methods have Node's names. Interceptors call and replace them to act out a handshake.

  onhandshakedone(): void {
    this.#onNotice(Notice.handshakeDone, undefined as never, undefined as never);
  }

  onnewsession(id: unknown, session: unknown): void {
    this.#onNotice(Notice.session, session as never, id as never);
  }

  getALPNNegotiatedProtocol(): string | false {
    return native.applicationProtocol(this.stream) || false;
  }

  getCipher(): native.CipherFacts | undefined {
    return native.cipher(this.stream);
  }

  /** Why the peer's certificate is not to be trusted, leaving its names aside. */
  verifyError(): (Error & { code: string }) | null {
    const failure = native.verificationFailure(this.stream);
    return failure === undefined ? null : Object.assign(new Error(failure[1]), { code: failure[0] });
  }

  protected override applyReference(): void {
    this.connection?.setReferenced(this.referenced);
    if (this.referenced) this._parentWrap?.ref();
    else this._parentWrap?.unref();
  }

  protected override release(): void {
    super.release();
    this.connection?.close();
    this._parentWrap?.destroy();
  }
}

// The descriptor is not this handle's, and may be closed or replaced at any time.
for (const [name, absent] of [
  ['fd', -1],
  ['kind', Kind.tcp],
] as const) {
  Object.defineProperty(TlsHandle.prototype, name, {
    get(this: TlsHandle): number {
      return this._parent?.[name] ?? absent;
    },
    set(): void {},
  });
}
