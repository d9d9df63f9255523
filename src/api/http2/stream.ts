// Http2Stream: the public face of StreamState, which a client's and a server's streams share.
import { inspectCustom } from '../../engine/symbols.ts';
import { validateFunction, validateObject, validateUint32 } from '../../engine/validate.ts';
import { warnOnce } from '../../engine/warnings.ts';
import { type Done, Duplex, type DuplexOptions, type PendingWrite } from '../stream/duplex.ts';
import { constants } from './constants.ts';
import { http2Error } from './errors.ts';
import { type Headers, OutgoingFields, Pseudo } from './fields.ts';
import * as native from './link_binding.js';
import { applyTimeout, type Inspector, kState } from './members.ts';
import type { Http2Session } from './session.ts';
import type { SessionState } from './session_state.ts';
import { StreamState } from './stream_state.ts';

export const duplexOptions: DuplexOptions = { decodeStrings: false, autoDestroy: false };

export function checkOpen(state: StreamState): void {
  if (state.closed || state.stream.destroyed) throw http2Error('INVALID_STREAM');
}

/** For the calls that take no array. */
export function fieldsOfObject(headers: Headers | undefined): OutgoingFields {
  if (headers !== undefined) validateObject(headers, 'headers');
  return new OutgoingFields(headers);
}

export class Http2Stream extends Duplex {
  declare readonly [kState]: StreamState;

  constructor(session: SessionState, options = duplexOptions) {
    super(options);
    this[kState] = new StreamState(this, session);
  }

  get id(): number | undefined {
    return this[kState].id || undefined;
  }

  get pending(): boolean {
    return this[kState].id === 0;
  }

  get session(): Http2Session | undefined {
    return this._writableState.closed ? undefined : this[kState].session.owner;
  }

  override get closed(): boolean {
    return this[kState].closed;
  }

  get aborted(): boolean {
    return this[kState].aborted;
  }

  get rstCode(): number {
    return this[kState].rstCode;
  }

  get bufferSize(): number {
    return this.writableLength;
  }

  get endAfterHeaders(): boolean {
    return this[kState].endAfterHeaders;
  }

  get headRequest(): boolean {
    return this[kState].isHead;
  }

  get headersSent(): boolean {
    const state = this[kState];
    return state.session.isServer ? state.responded : true;
  }

  get sentHeaders(): Headers | undefined {
    return this[kState].sentFields?.toObject();
  }

  get sentTrailers(): Headers | undefined {
    return this[kState].sentTrailers?.toObject();
  }

  get sentInfoHeaders(): Headers[] | undefined {
    return undefined;
  }

  get state(): object {
    const { id, session } = this[kState];
    if (id === 0 || this.destroyed) return {};
    const [state, localClose, remoteClose, localWindowSize] = native.streamFacts(session.link, id);
    const weight = constants.NGHTTP2_DEFAULT_WEIGHT;
    return { state, weight, sumDependencyWeight: 0, localClose, remoteClose, localWindowSize };
  }

  override _read(): void {
    this[kState].setReading(true);
  }

  override _write(chunk: unknown, encoding: string, done: Done): void {
    this[kState].write(chunk as string, encoding, done);
  }

  override _writev(writes: PendingWrite[], done: Done): void {
    this[kState].writeAll(writes, done);
  }

  override end(chunk?: unknown, encoding?: string | Done | null, callback?: Done | null): this {
    super.end(chunk, encoding, callback);
    this[kState].sealIfEnded();
    return this;
  }

  override _final(done: Done): void {
    this[kState].seal();
    done();
  }

  override _destroy(error: Error | null, done: Done): void {
    done(this[kState].destroy(error));
  }

  sendTrailers(headers?: Headers): void {
    const state = this[kState];
    checkOpen(state);
    if (state.sentTrailers !== undefined) throw http2Error('TRAILERS_ALREADY_SENT');
    if (!state.trailersWanted) throw http2Error('TRAILERS_NOT_READY');
    const fields = fieldsOfObject(headers);
    native.sendTrailers(state.session.link, state.id, state.session.encode(fields, Pseudo.none));
    state.sentTrailers = fields;
    state.touch();
    state.noteResponseEnd();
  }

  close(code: number = constants.NGHTTP2_NO_ERROR, callback?: () => void): void {
    validateUint32(code, 'code');
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (this.closed) return;
    if (callback !== undefined) this.once('close', callback);
    this[kState].close(code);
  }

  priority(): void {
    const message = 'http2Stream.priority is longer supported after priority signalling was deprecated in RFC 9113';
    warnOnce(message, 'DeprecationWarning', 'DEP0194');
    if (this.destroyed) throw http2Error('INVALID_STREAM');
  }

  setTimeout(msecs: number, callback?: () => void): this {
    if (!this.destroyed) applyTimeout(this, this[kState], msecs, callback);
    this[kState].touch();
    return this;
  }

  _onTimeout(): void {
    if (!this.destroyed) this.emit('timeout');
  }

  [inspectCustom](depth: number, options: object, inspect: Inspector): unknown {
    if (depth < 0) return this;
    const { id = '<pending>', closed, destroyed, state, _readableState, _writableState } = this;
    const facts = { id, closed, destroyed, state, readableState: _readableState, writableState: _writableState };
    return `Http2Stream ${inspect(facts, options)}`;
  }
}
