// Http2Session: the public face of SessionState, which a client's and a server's sessions share.
import { elapsedMs } from '../../engine/engine_binding.js';
import { outOfRange } from '../../engine/errors.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateBuffer, validateFunction, validateInt32, validateNumber } from '../../engine/validate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { captureRejectionSymbol, EventEmitter } from '../events/emitter.ts';
import type { Duplex } from '../stream/duplex.ts';
import { constants } from './constants.ts';
import { engineError, http2Error, sessionError } from './errors.ts';
import type { Headers } from './fields.ts';
import * as native from './link_binding.js';
import { applyTimeout, type Inspector, kAccept, kState } from './members.ts';
import type { SessionOptions } from './options.ts';
import { SessionState } from './session_state.ts';
import { getPackedSettings, type Settings } from './settings.ts';
import { sessionSocket } from './socket_proxy.ts';
import { type AckCallback, Unanswered } from './unanswered.ts';

const pingSize = 8;
const kSocket: unique symbol = Symbol('socket');
const stateKeys = [
  'effectiveLocalWindowSize',
  'effectiveRecvDataLength',
  'nextStreamID',
  'localWindowSize',
  'lastProcStreamID',
  'remoteWindowSize',
  'outboundQueueSize',
  'deflateDynamicTableSize',
  'inflateDynamicTableSize',
];

/** Throws if the session has been destroyed. Otherwise the call counts as activity. */
export function activeState(session: Http2Session): SessionState {
  const state = session[kState];
  if (state.destroyed) throw http2Error('INVALID_SESSION');
  state.timer?.wake();
  return state;
}

function timestamp(): Buffer {
  const payload = Buffer.alloc(pingSize);
  payload.writeBigUInt64LE(BigInt(Math.round(elapsedMs() * 1e6)));
  return payload;
}

export abstract class Http2Session extends EventEmitter {
  declare readonly [kState]: SessionState;
  [kSocket]: object | undefined = undefined;

  constructor(isServer: boolean, options: SessionOptions, socket: Duplex) {
    super();
    const state = new SessionState(this, isServer, options, socket);
    this[kState] = state;
    let settings: Buffer = Buffer.alloc(0);
    try {
      settings = getPackedSettings(options.settings);
    } catch (error) {
      nextTick(() => this.destroy(error as Error));
    }
    state.start(settings);
  }

  abstract [kAccept](id: number, headers: Headers, flags: number, list: string[]): void;

  get type(): number {
    return this[kState].isServer ? constants.NGHTTP2_SESSION_SERVER : constants.NGHTTP2_SESSION_CLIENT;
  }

  get connecting(): boolean {
    return this[kState].connecting;
  }

  get closed(): boolean {
    return this[kState].closed;
  }

  get destroyed(): boolean {
    return this[kState].destroyed;
  }

  get encrypted(): boolean | undefined {
    return this[kState].encrypted;
  }

  get alpnProtocol(): string | false | undefined {
    return this[kState].alpnProtocol;
  }

  get originSet(): string[] | undefined {
    return this.encrypted && !this.destroyed ? [...this[kState].originSet()] : undefined;
  }

  get socket(): object | undefined {
    return this[kState].socket && (this[kSocket] ??= sessionSocket(this[kState]));
  }

  get goawayCode(): number {
    return this[kState].goawayCode ?? constants.NGHTTP2_NO_ERROR;
  }

  get goawayLastStreamID(): number {
    return this[kState].goawayLastStreamID;
  }

  get pendingSettingsAck(): boolean {
    return !this.connecting && this[kState].sentSettings.length > 0;
  }

  get localSettings(): Settings {
    return this.connecting || this.destroyed ? {} : this[kState].localSettings;
  }

  get remoteSettings(): Settings {
    return this.connecting || this.destroyed ? {} : this[kState].remoteSettings;
  }

  get state(): object {
    if (this.connecting || this.destroyed) return {};
    return Object.fromEntries(native.sessionFacts(this[kState].link).map((value, i) => [stateKeys[i], value]));
  }

  setNextStreamID(id: number): void {
    const { link } = activeState(this);
    validateNumber(id, 'id');
    if (id <= 0 || id > 2 ** 32 - 1) throw outOfRange('id', `> 0 and <= ${2 ** 32 - 1}`, id);
    native.setNextStreamId(link, id | 0);
  }

  setLocalWindowSize(windowSize: number): void {
    const { link } = activeState(this);
    validateInt32(windowSize, 'windowSize', 0);
    const status = native.setWindowSize(link, windowSize);
    if (status < 0) this.destroy(engineError(status));
  }

  ping(first?: ArrayBufferView | AckCallback | null, second?: AckCallback): boolean | undefined {
    const state = activeState(this);
    const [given, callback] = typeof first === 'function' ? [undefined, first] : [first, second];
    if (given) validateBuffer(given, 'payload');
    if (given && given.byteLength !== pingSize) throw http2Error('PING_LENGTH');
    validateFunction(callback, 'callback');
    const ping = new Unanswered('HTTP2PING', callback);
    const isUnready = state.connecting || state.closed;
    if (isUnready || state.pings.length >= state.limits.maxOutstandingPings) {
      ping.cancelPing();
      return isUnready ? undefined : false;
    }
    native.sendPing(state.link, given || timestamp());
    state.pings.push(ping);
    return true;
  }

  settings(settings?: Settings, callback?: AckCallback): void {
    const state = activeState(this);
    const packed = getPackedSettings(settings);
    if (callback) validateFunction(callback, 'callback');
    state.sendSettings(packed, callback || undefined);
  }

  goaway(code: number = constants.NGHTTP2_NO_ERROR, lastStreamID = 0, opaqueData?: ArrayBufferView): void {
    const { link } = activeState(this);
    if (opaqueData !== undefined) validateBuffer(opaqueData, 'opaqueData');
    validateNumber(code, 'code');
    validateNumber(lastStreamID, 'lastStreamID');
    native.sendGoaway(link, code >>> 0, lastStreamID | 0, opaqueData ?? Buffer.alloc(0));
  }

  close(callback?: () => void): void {
    if (this.closed || this.destroyed) return;
    if (typeof callback === 'function') this.once('close', callback);
    this[kState].close();
  }

  destroy(reason?: Error | number | null, code?: number): void {
    if (typeof reason === 'number') this[kState].destroy(reason === 0 ? undefined : sessionError(reason), reason >>> 0);
    else this[kState].destroy(reason ?? undefined, (code ?? (reason ? constants.NGHTTP2_INTERNAL_ERROR : 0)) >>> 0);
  }

  ref(): void {
    this[kState].socket?.ref();
  }

  unref(): void {
    this[kState].socket?.unref();
  }

  setTimeout(msecs: number, callback?: () => void): this {
    if (!this.destroyed) applyTimeout(this, this[kState], msecs, callback);
    return this;
  }

  _onTimeout(): void {
    if (!this.destroyed) this.emit('timeout');
  }

  [captureRejectionSymbol](error: Error, event: string | symbol, stream: Duplex): void {
    (event === 'stream' ? stream : this).destroy(error);
  }

  [inspectCustom](depth: number, options: object, inspect: Inspector): unknown {
    if (depth < 0) return this;
    const { type, closed, destroyed, state, localSettings, remoteSettings } = this;
    return `Http2Session ${inspect({ type, closed, destroyed, state, localSettings, remoteSettings }, options)}`;
  }
}
