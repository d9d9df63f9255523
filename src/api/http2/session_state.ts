// The machine behind an Http2Session: its link, its socket and its streams, from connecting to the last GOAWAY.
// The link exists from the start, so that what is asked of a session before it connects simply waits in the engine.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { Buffer } from '../buffer/buffer.ts';
import type { BufferEncoding } from '../buffer/encodings.ts';
import type { IdleTimer } from '../net/idle_timer.ts';
import { Socket } from '../net/socket.ts';
import type { Duplex } from '../stream/duplex.ts';
import { setImmediate } from '../timers/immediates.ts';
import { clearTimeout, setTimeout } from '../timers/timeouts.ts';
import type { TLSSocket } from '../tls/socket.ts';
import { constants } from './constants.ts';
import { engineError, http2Error, streamCancelled } from './errors.ts';
import type { OutgoingFields } from './fields.ts';
import * as native from './link_binding.js';
import { SessionMetrics } from './metrics.ts';
import { onNotice } from './notices.ts';
import { type Limits, limitsOf, type SessionOptions } from './options.ts';
import type { Http2Session } from './session.ts';
import { applySettings, protocolDefaults, type Settings } from './settings.ts';
import type { StreamState } from './stream_state.ts';
import { type AckCallback, Unanswered } from './unanswered.ts';

const duplexSockets = lazy(() => import('../tls/duplex_socket.ts'));

export type SessionSocket = Socket &
  Partial<Pick<TLSSocket, 'encrypted' | 'alpnProtocol' | 'servername' | 'secureConnecting' | 'disableRenegotiation'>>;

// How long the peer gets to take the last bytes of a session that was destroyed, and to close its side after a
// graceful end. Closing a socket that has unread input resets it, which can cost the peer the end of a response.
const abruptLingerMs = 1000;
const gracefulLingerMs = 5000;
const noBytes = new Uint8Array(0);
const boundSockets = new WeakSet<Duplex>();

function ignore(): void {}

export class SessionState {
  readonly limits: Limits;
  readonly link: native.Link;
  readonly options: SessionOptions;
  readonly owner: Http2Session;
  readonly isServer: boolean;
  /** Undefined once the session is destroyed. */
  socket: SessionSocket | undefined;
  connecting = true;
  closed = false;
  destroyed = false;
  encrypted: boolean | undefined = undefined;
  alpnProtocol: string | false | undefined = undefined;
  goawayCode: number | undefined = undefined;
  goawayLastStreamID = 0;
  /** Of the streams that the peer opened. Headers for an earlier one are trailers that came after it was destroyed. */
  lastAcceptedId = 0;
  /** The code with which the session's end closes its streams. */
  failureCode = 0;
  localSettings: Settings = protocolDefaults();
  remoteSettings: Settings = protocolDefaults();
  origins: Set<string> | undefined = undefined;
  timer: IdleTimer | undefined = undefined;
  /** Those that have an id and are not destroyed. A finished one stays until it has been read. */
  readonly streams = new Map<number, StreamState>();
  /** Requests that wait for the connection. */
  readonly waiting = new Set<StreamState>();
  readonly pings: Unanswered[] = [];
  readonly sentSettings: [sent: Unanswered, payload: Buffer][] = [];
  readonly metrics = new SessionMetrics();
  #liveCount = 0;

  constructor(owner: Http2Session, isServer: boolean, options: SessionOptions, duplex: Duplex) {
    if (boundSockets.has(duplex)) throw http2Error('SOCKET_BOUND');
    boundSockets.add(duplex);
    this.owner = owner;
    this.isServer = isServer;
    this.options = options;
    this.limits = limitsOf(options, isServer);
    this.socket = duplex instanceof Socket ? duplex : new (duplexSockets().DuplexSocket)(duplex);
    this.link = native.newLink(this.limits, onNotice.bind(this));
  }

  start(packedSettings: Buffer): void {
    const socket = this.socket as SessionSocket;
    this.sendSettings(packedSettings, undefined);
    const { connectionWindowSize } = this.options;
    if (connectionWindowSize !== undefined) native.setWindowSize(this.link, connectionWindowSize);
    const lose = (): void => this.#loseSocket();
    socket
      .on('error', (error: Error) => this.#failWithSocket(error))
      .on('end', lose)
      .on('close', lose);
    if (socket.destroyed) nextTick(lose);
    else if (!socket.connecting && (this.isServer || !socket.secureConnecting)) this.#attach(socket);
    else socket.once(socket.encrypted ? 'secureConnect' : 'connect', () => this.#attach(socket));
  }

  #attach(socket: SessionSocket): void {
    if (this.destroyed) return;
    const handle = socket._handle;
    if (handle === null) return nextTick(() => this.#loseSocket());
    socket.setNoDelay();
    socket.disableRenegotiation?.();
    this.encrypted = Boolean(socket.encrypted);
    this.alpnProtocol = socket.encrypted ? (socket.alpnProtocol ?? false) : 'h2c';
    // Whoever chose the protocol may have read the first bytes, and put them back.
    while (socket.readableLength > 0) {
      const chunk = socket.read() as Buffer | string;
      const encoding = socket.readableEncoding as BufferEncoding;
      native.receive(this.link, typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk);
    }
    native.attach(this.link, handle.stream, this.encrypted);
    this.connecting = false;
    nextTick(() => this.owner.emit('connect', this.owner, socket));
  }

  encode(fields: OutgoingFields, pseudoKind: number): string {
    return fields.encode(pseudoKind, this.options.strictSingleValueFields !== false);
  }

  /** How long the socket has been quiet, for IdleTimer. */
  idleMs(): number {
    return this.connecting ? Number.POSITIVE_INFINITY : (this.socket?._handle?.idleMs() ?? 0);
  }

  sendSettings(payload: Buffer, callback: AckCallback | undefined): void {
    if (this.sentSettings.length >= Math.max(this.limits.maxOutstandingSettings, 1)) {
      callback?.(http2Error('SETTINGS_CANCEL'));
      this.owner.destroy(http2Error('MAX_PENDING_SETTINGS_ACK'));
      return;
    }
    const status = native.sendSettings(this.link, payload);
    if (status < 0) return nextTick(() => this.owner.destroy(engineError(status)));
    this.sentSettings.push([new Unanswered('HTTP2SETTINGS', callback), payload]);
    // Unlike the others, custom settings show before they are acknowledged.
    const { customSettings } = applySettings(this.localSettings, payload);
    if (customSettings !== undefined) this.localSettings = { ...this.localSettings, customSettings };
  }

  /** Made on first use. Only for an encrypted session. */
  originSet(): Set<string> {
    if (this.origins !== undefined) return this.origins;
    const { servername, remoteAddress, remoteFamily, remotePort } = this.socket as SessionSocket;
    const host = servername || (remoteFamily === 'IPv6' ? `[${remoteAddress}]` : remoteAddress);
    const port = remotePort === undefined || remotePort === 443 ? '' : `:${remotePort}`;
    return (this.origins = new Set([`https://${host}${port}`]));
  }

  // Streams.

  add(stream: StreamState): void {
    this.streams.set(stream.id, stream);
    this.timer?.wake();
    this.metrics.noteStream(++this.#liveCount);
  }

  release(stream: StreamState): void {
    if (stream.id === 0) return;
    this.#liveCount--;
    if (stream.metrics !== undefined) this.metrics.totalStreamMs += stream.metrics.ageMs;
    if (this.closed) this.#endOnceIdle();
  }

  remove(stream: StreamState): void {
    if (stream.id === 0) this.waiting.delete(stream);
    else this.streams.delete(stream.id);
    if (this.closed) this.#endOnceIdle();
  }

  // Ending.

  close(): void {
    this.closed = true;
    if (!this.connecting) native.sendGoaway(this.link, constants.NGHTTP2_NO_ERROR, 0, noBytes);
    if (this.streams.size === 0) this.#endIfIdle();
    else this.#endOnceIdle();
  }

  /** After the frames that came with a stream's end. What has not been read by then can be read afterwards. */
  #endOnceIdle(): void {
    if (!this.destroyed && this.#liveCount === 0) setImmediate(() => this.#endIfIdle());
  }

  #endIfIdle(): void {
    if (this.#liveCount === 0 && this.waiting.size === 0) this.destroy(undefined, constants.NGHTTP2_NO_ERROR, true);
  }

  #failWithSocket(error: Error & { code?: string }): void {
    // EPIPE only says that the socket has closed, and a peer that has said goodbye need not wait for our last frames.
    if (error.code === 'EPIPE' || (error.code === 'ECONNRESET' && this.goawayCode !== undefined)) this.#loseSocket();
    else this.owner.destroy(error);
  }

  #loseSocket(): void {
    if (this.destroyed) return;
    const error = this.connecting ? codedError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed') : undefined;
    for (const stream of this.streams.values()) if (!stream.released) stream.receiveClose(constants.NGHTTP2_CANCEL);
    this.closed = true;
    this.destroy(error, constants.NGHTTP2_NO_ERROR, true);
  }

  destroy(error: Error | undefined, code: number, isGraceful = false): void {
    if (this.destroyed) return;
    const socket = this.socket as SessionSocket;
    this.destroyed = true;
    this.failureCode = this.goawayCode || code;
    this.timer?.stop();
    this.timer = undefined;
    native.close(this.link, code);
    for (const ping of this.pings.splice(0)) ping.cancelPing();
    try {
      for (const { stream } of this.waiting) stream.destroy(streamCancelled(error));
      for (const { stream, released } of this.streams.values()) if (!(isGraceful && released)) stream.destroy(error);
    } finally {
      this.socket = undefined;
      this.#endSocket(socket, isGraceful, () => this.#announceClose(socket, error));
    }
  }

  #endSocket(socket: SessionSocket, isGraceful: boolean, onClose: () => void): void {
    if (socket.destroyed) return nextTick(onClose);
    socket.once('close', onClose).on('error', ignore);
    if (this.connecting) return void socket.destroy();
    const destroy = (): unknown => socket.destroy();
    const limit = (ms: number): void => {
      const timer = setTimeout(destroy, ms).unref();
      socket.once('close', () => clearTimeout(timer));
    };
    if (!isGraceful) limit(abruptLingerMs);
    else if (socket.readableEnded) limit(gracefulLingerMs);
    socket.resume().end(() => {
      if (!isGraceful || socket.readableEnded) setImmediate(destroy);
      else if (!socket.destroyed) limit(gracefulLingerMs);
    });
  }

  #announceClose({ bytesRead, bytesWritten }: Socket, error: Error | undefined): void {
    const [framesReceived, framesSent] = native.frameCounts(this.link);
    this.metrics.finish({
      bytesRead,
      bytesWritten,
      framesReceived,
      framesSent,
      type: this.isServer ? 'server' : 'client',
    });
    if (error) this.owner.emit('error', error);
    this.owner.emit('close');
  }
}
