// ClientHttp2Session: making requests, and taking the responses that a server pushes.
import { captureTicket } from '../../engine/async_context.ts';
import { abortedBy } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import {
  type AbortSignalLike,
  validateAbortSignal,
  validateBoolean,
  validateNumber,
  validateObject,
} from '../../engine/validate.ts';
import { warnDeprecated } from '../../engine/warnings.ts';
import type { Duplex } from '../stream/duplex.ts';
import { ClientHttp2Stream } from './client_stream.ts';
import { engineError, http2Error } from './errors.ts';
import { type GivenHeaders, type Headers, OutgoingFields, Pseudo } from './fields.ts';
import * as native from './link_binding.js';
import { kAccept, kState } from './members.ts';
import { announceStream, clientChannels } from './metrics.ts';
import type { SessionOptions } from './options.ts';
import { Http2Session } from './session.ts';
import type { SessionState } from './session_state.ts';
import { duplexOptions } from './stream.ts';
import type { StreamState } from './stream_state.ts';

const aborting = lazy(() => import('../events/abort_listener.ts'));

interface RequestOptions {
  endStream?: boolean;
  exclusive?: boolean;
  silent?: boolean;
  parent?: number;
  weight?: number;
  waitForTrailers?: boolean;
  highWaterMark?: number;
  signal?: AbortSignalLike;
}

/** Where requests go unless they say otherwise. */
export interface Target {
  scheme: string;
  authority: string;
}

const kTarget: unique symbol = Symbol('target');
const noOptions: RequestOptions = {};

function checkRequestOptions(options: RequestOptions): void {
  validateObject(options, 'options');
  if (options.weight !== undefined) warnDeprecated('DEP0194', 'Priority signaling has been deprecated as of RFC 9113.');
  if (options.parent !== undefined) validateNumber(options.parent, 'options.parent', 0);
  for (const name of ['exclusive', 'silent', 'endStream'] as const) {
    if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
  }
  if (options.signal) validateAbortSignal(options.signal, 'options.signal');
}

/** Returns the method. */
function completeRequest(fields: OutgoingFields, target: Target): unknown {
  const method = fields.setDefault(':method', 'GET');
  if (method === 'CONNECT' && fields.get(':protocol') === undefined) {
    if (fields.get(':authority') === undefined) throw http2Error('CONNECT_AUTHORITY');
    if (fields.get(':scheme') !== undefined) throw http2Error('CONNECT_SCHEME');
    if (fields.get(':path') !== undefined) throw http2Error('CONNECT_PATH');
    return method;
  }
  if (fields.get('host') === undefined) fields.setDefault(':authority', target.authority);
  fields.setDefault(':scheme', target.scheme);
  fields.setDefault(':path', '/');
  return method;
}

function submit(state: StreamState, block: string, hasBody: boolean): void {
  const { session, stream } = state;
  if (stream.destroyed) return;
  const id = session.closed ? 0 : native.request(session.link, block, hasBody);
  if (id <= 0) return void stream.destroy(id === 0 ? http2Error('GOAWAY_SESSION') : engineError(id));
  session.waiting.delete(state);
  state.begin(id);
  if (clientChannels.start.hasSubscribers) clientChannels.start.publish({ stream, headers: stream.sentHeaders });
}

function submitOnceConnected(state: StreamState, block: string, hasBody: boolean): void {
  const { session, stream } = state;
  if (session.waiting.size === 0) session.owner.off('connect', submitWaiting).once('connect', submitWaiting);
  session.waiting.add(state);
  stream.cork();
  state.defer(() => {
    submit(state, block, hasBody);
    if (!stream.destroyed) nextTick(announceReady, stream);
  });
}

function announceReady(stream: ClientHttp2Stream): void {
  stream.uncork();
  stream.emit('ready');
}

function submitWaiting(this: ClientHttp2Session): void {
  for (const state of this[kState].waiting) state.runDeferred();
}

function abortOn(signal: AbortSignalLike, stream: ClientHttp2Stream): void {
  const abort = (): unknown => stream.destroy(abortedBy(signal));
  if (signal.aborted) abort();
  else stream.once('close', aborting().addAbortListener(signal, abort)[Symbol.dispose]);
}

function newStream(session: SessionState, { highWaterMark }: RequestOptions): ClientHttp2Stream {
  return new ClientHttp2Stream(
    session,
    highWaterMark === undefined ? duplexOptions : { ...duplexOptions, highWaterMark },
  );
}

export class ClientHttp2Session extends Http2Session {
  declare readonly [kTarget]: Target;

  constructor(options: SessionOptions, socket: Duplex, target: Target) {
    super(false, options, socket);
    this[kTarget] = target;
  }

  request(headers?: GivenHeaders, options = noOptions): ClientHttp2Stream {
    const session = this[kState];
    const fields = new OutgoingFields(headers);
    const method = completeRequest(fields, this[kTarget]);
    if (options !== noOptions) checkRequestOptions(options);
    const block = session.encode(fields, Pseudo.request);
    const hasBody = !(options.endStream ?? (method === 'GET' || method === 'HEAD' || method === 'DELETE'));

    const stream = newStream(session, options);
    const state = stream[kState];
    state.sentFields = fields;
    state.ticket = captureTicket('HTTP2STREAM', stream);
    state.waitsForTrailers = Boolean(options.waitForTrailers);
    state.sealed = !hasBody;
    if (!hasBody) stream.end();
    if (clientChannels.created.hasSubscribers) clientChannels.created.publish({ stream, headers: stream.sentHeaders });
    if (session.destroyed) return stream.destroy(http2Error('INVALID_SESSION'));
    if (options.signal) abortOn(options.signal, stream);
    if (stream.destroyed) return stream;
    if (session.closed || (!session.connecting && session.waiting.size === 0)) submit(state, block, hasBody);
    else submitOnceConnected(state, block, hasBody);
    return stream;
  }

  [kAccept](id: number, headers: Headers, flags: number, list: string[]): void {
    const stream = new ClientHttp2Stream(this[kState]);
    const state = stream[kState];
    state.sealed = true;
    state.begin(id);
    stream.end();
    announceStream(clientChannels, stream, headers);
    this.emit('stream', stream, headers, flags, list);
  }
}
