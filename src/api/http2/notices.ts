// What a session does with each event from its engine. Every one is a callback of its own, so ticks and promises
// settle between a response's headers and its data, as programs expect.
import { enterTicket, leaveTicket } from '../../engine/async_context.ts';
import { codedError } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { FastBuffer } from '../buffer/fast_buffer.ts';
import { setImmediate } from '../timers/immediates.ts';
import { constants } from './constants.ts';
import { EngineFault, engineError, sessionError } from './errors.ts';
import { type Headers, receivedHeaders } from './fields.ts';
import { kAccept } from './members.ts';
import type { SessionState } from './session_state.ts';
import { applySettings } from './settings.ts';
import type { StreamState } from './stream_state.ts';

/** In the order of Event::Kind. */
const Notice = {
  headers: 0,
  promise: 1,
  data: 2,
  end: 3,
  written: 4,
  wantsTrailers: 5,
  closed: 6,
  frameError: 7,
  settings: 8,
  settingsAck: 9,
  ping: 10,
  pingAck: 11,
  goaway: 12,
  altSvc: 13,
  origins: 14,
  failed: 15,
} as const;

const misdirectedRequest = 421;
const bytesOf = (text: string): Buffer => Buffer.from(text, 'latin1');

export const endsStream = (flags: number): boolean => (flags & constants.NGHTTP2_FLAG_END_STREAM) !== 0;

function receiveResponse(state: StreamState, headers: Headers, flags: number, list: string[]): void {
  const { stream, session, channels } = state;
  const status = headers[':status'] as number;
  if (status < 200) {
    if (status === 100) stream.emit('continue');
    stream.emit('headers', headers, flags, list);
    return;
  }
  state.responded = true;
  state.endAfterHeaders = endsStream(flags);
  if (status === misdirectedRequest && session.encrypted) {
    const origin = `${state.sentFields?.get(':scheme')}://${state.sentFields?.get(':authority')}`;
    session.originSet().delete(origin.replace(/:443$/, ''));
  }
  if (channels.finish.hasSubscribers) channels.finish.publish({ stream, headers, flags });
  stream.emit(state.id % 2 === 0 ? 'push' : 'response', headers, flags, list);
}

function receiveHeaders(state: StreamState, headers: Headers, flags: number, list: string[]): void {
  state.metrics?.noteHeaders();
  try {
    if (state.session.isServer || state.responded) state.stream.emit('trailers', headers, flags, list);
    else receiveResponse(state, headers, flags, list);
  } finally {
    if (endsStream(flags)) state.receiveEnd();
  }
}

function askForTrailers(state: StreamState): void {
  if (state.closed) return;
  state.trailersWanted = true;
  if (!state.stream.emit('wantTrailers')) state.stream.sendTrailers({});
}

function failFrame(session: SessionState, type: number, code: number, id: number): void {
  const stream = session.streams.get(id)?.stream;
  (stream ?? session.owner).emit('frameError', type, code, id);
  setImmediate(() => {
    stream?.close(code);
    session.owner.close();
  });
}

function acknowledgeSettings(session: SessionState): void {
  const oldest = session.sentSettings.shift();
  if (oldest === undefined) return;
  const [sent, payload] = oldest;
  const settings = applySettings(session.localSettings, payload);
  session.localSettings = settings;
  session.owner.emit('localSettings', settings);
  sent.settle(null, settings, sent.ageMs);
}

function acknowledgePing(session: SessionState, payload: Buffer): void {
  const sent = session.pings.shift();
  if (sent === undefined) return session.owner.destroy(engineError(EngineFault.protocol));
  session.metrics.detail.pingRTT = sent.ageMs;
  sent.settle(null, sent.ageMs, payload);
}

function receiveGoaway(session: SessionState, code: number, lastStreamId: number, opaque: string): void {
  session.goawayCode = code;
  session.goawayLastStreamID = lastStreamId;
  session.owner.emit('goaway', code, lastStreamId, opaque === '' ? undefined : bytesOf(opaque));
  if (code === constants.NGHTTP2_NO_ERROR) session.owner.close();
  else session.owner.destroy(sessionError(code), constants.NGHTTP2_NO_ERROR);
}

function receiveOrigins(session: SessionState, origins: string[]): void {
  if (!session.encrypted) return;
  const known = session.originSet();
  const most = session.limits.maxOriginSetSize;
  for (const origin of origins) {
    if (known.add(origin).size <= most) continue;
    const message = `The server sent more ORIGIN frames than the allowed number of ${most}`;
    return session.owner.destroy(codedError(Error, 'ERR_HTTP2_TOO_MANY_ORIGINS', message));
  }
  session.owner.emit('origin', origins);
}

function onSessionNotice(session: SessionState, notice: number, id: number, first: number, text: string): unknown {
  const { owner } = session;
  switch (notice) {
    case Notice.settings:
      session.remoteSettings = applySettings(
        session.remoteSettings,
        bytesOf(text),
        session.options.remoteCustomSettings ?? [],
      );
      return owner.emit('remoteSettings', session.remoteSettings);
    case Notice.settingsAck:
      return acknowledgeSettings(session);
    case Notice.ping:
      return owner.emit('ping', bytesOf(text));
    case Notice.pingAck:
      return acknowledgePing(session, bytesOf(text));
    case Notice.goaway:
      return receiveGoaway(session, first, id, text);
    case Notice.altSvc:
      return owner.emit('altsvc', text.slice(first), text.slice(0, first), id);
    case Notice.origins:
      return receiveOrigins(session, text.split('\0').slice(0, -1));
    default:
      return owner.destroy(engineError(id));
  }
}

export function onNotice(
  this: SessionState,
  notice: number,
  id: number,
  first: number,
  second: number,
  payload: never,
): unknown {
  this.timer?.wake();
  if (notice > Notice.frameError) return onSessionNotice(this, notice, id, first, payload);
  if (notice === Notice.frameError) return failFrame(this, first, second, id);
  const state = this.streams.get(id);
  if (state === undefined) {
    if (notice !== (this.isServer ? Notice.headers : Notice.promise) || id <= this.lastAcceptedId) return;
    this.lastAcceptedId = id;
    return this.owner[kAccept](id, receivedHeaders(payload, second), first, payload);
  }
  if (this.isServer || id % 2 === 0) return onStreamNotice(state, notice, first, second, payload);
  enterTicket(state.ticket);
  onStreamNotice(state, notice, first, second, payload);
  return leaveTicket(state.ticket);
}

function onStreamNotice(state: StreamState, notice: number, first: number, second: number, payload: never): unknown {
  state.touch();
  switch (notice) {
    case Notice.headers:
      return receiveHeaders(state, receivedHeaders(payload, second), first, payload);
    case Notice.data:
      return state.receiveData(new FastBuffer(payload, first, second));
    case Notice.end:
      state.receiveEnd();
      return state.stream.read(0);
    case Notice.written:
      return state.finishWrite();
    case Notice.wantsTrailers:
      return askForTrailers(state);
    default:
      return state.receiveClose(first);
  }
}
