// A server's stream: a request and its response, or a response that is pushed. Files are sent by file_response.ts.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateFunction, validateObject } from '../../engine/validate.ts';
import { currentDate } from '../http/field_values.ts';
import type { Done, PendingWrite } from '../stream/duplex.ts';
import { engineError, http2Error, invalidStatus } from './errors.ts';
import { type GivenHeaders, type Headers, OutgoingFields, Pseudo } from './fields.ts';
import type { FileOptions } from './file_response.ts';
import * as native from './link_binding.js';
import { kState } from './members.ts';
import { announceStream, serverChannels } from './metrics.ts';
import type { SessionState } from './session_state.ts';
import { checkOpen, fieldsOfObject, Http2Stream } from './stream.ts';
import type { StreamState } from './stream_state.ts';

const files = lazy(() => import('./file_response.ts'));

export interface ResponseOptions {
  endStream?: boolean | undefined;
  waitForTrailers?: boolean | undefined;
  sendDate?: boolean | undefined;
}

type PushCallback = (error: Error | null, stream?: ServerHttp2Stream, headers?: Headers) => void;

const kRequestHeaders: unique symbol = Symbol('requestHeaders');
const kInfoHeaders: unique symbol = Symbol('infoHeaders');
const noOptions: ResponseOptions = {};

export const forbidsBody = (status: number): boolean => status === 204 || status === 205 || status === 304;

export function checkUnanswered(state: StreamState): void {
  checkOpen(state);
  if (state.responded) throw http2Error('HEADERS_SENT');
}

/** Adds what a response must have, and returns its status. */
export function completeResponse(fields: OutgoingFields, options: ResponseOptions, keepsStatus = false): number {
  const given = fields.get(':status');
  const status = (given as number) | 0 || 200;
  if (status < 200 || status > 599) throw invalidStatus(status);
  if (given !== status && (given === undefined || !keepsStatus)) fields.set(':status', status);
  if (options.sendDate ?? true) fields.setDefault('date', currentDate());
  return status;
}

export function sendResponse(
  state: StreamState,
  fields: OutgoingFields,
  hasBody: boolean,
  options: ResponseOptions,
): void {
  const { session, stream } = state;
  native.respond(session.link, state.id, session.encode(fields, Pseudo.response), hasBody);
  state.responded = true;
  state.sentFields = fields;
  state.waitsForTrailers = hasBody && Boolean(options.waitForTrailers);
  state.touch();
  if (!hasBody) {
    state.sealed = true;
    stream.end();
  }
  if (!serverChannels.finish.hasSubscribers) return;
  const flags = Number(!hasBody) | (Number(state.waitsForTrailers) << 1);
  serverChannels.finish.publish({ stream, headers: fields.toObject(), flags });
}

export class ServerHttp2Stream extends Http2Stream {
  declare readonly [kRequestHeaders]: Headers;
  declare [kInfoHeaders]?: Headers[];

  constructor(session: SessionState, id: number, headers: Headers) {
    super(session);
    this[kRequestHeaders] = headers;
    const state = this[kState];
    state.isHead = headers[':method'] === 'HEAD';
    state.begin(id);
    // An answer to HEAD has no body, and is still owed.
    if (state.isHead) this.end();
  }

  get pushAllowed(): boolean {
    const { session, closed } = this[kState];
    return !closed && !this.destroyed && !session.closed && session.remoteSettings.enablePush === true;
  }

  override get sentInfoHeaders(): Headers[] | undefined {
    return this[kInfoHeaders];
  }

  respond(headers?: GivenHeaders, options = noOptions): void {
    const state = this[kState];
    checkUnanswered(state);
    if (options !== noOptions) validateObject(options, 'options');
    const fields = new OutgoingFields(headers);
    const status = completeResponse(fields, options, Array.isArray(headers));
    sendResponse(state, fields, !(options.endStream || state.isHead || forbidsBody(status)), options);
    state.sealIfEnded();
  }

  respondWithFD(fd: unknown, headers?: Headers, options: FileOptions = {}): void {
    files().respondWithDescriptor(this[kState], fd, headers, options);
  }

  respondWithFile(path: unknown, headers?: Headers, options: FileOptions = {}): void {
    files().respondWithPath(this[kState], path, headers, options);
  }

  additionalHeaders(headers?: Headers): void {
    const state = this[kState];
    checkOpen(state);
    if (state.responded) throw http2Error('HEADERS_AFTER_RESPOND');
    const fields = fieldsOfObject(headers);
    if ((fields.get(':status') ?? undefined) !== undefined) {
      const status = (fields.get(':status') as number) | 0;
      if (status === 101) throw http2Error('STATUS_101');
      if (status < 100 || status > 199) {
        throw codedError(RangeError, 'ERR_HTTP2_INVALID_INFO_STATUS', `Invalid informational status code: ${status}`);
      }
      fields.set(':status', status);
    }
    native.inform(state.session.link, state.id, state.session.encode(fields, Pseudo.response));
    (this[kInfoHeaders] ??= []).push(fields.toObject());
    state.touch();
  }

  pushStream(headers?: Headers, second?: ResponseOptions | PushCallback, third?: PushCallback): void {
    const { session, id: parent } = this[kState];
    if (!this.pushAllowed) throw http2Error('PUSH_DISABLED');
    if (parent % 2 === 0) throw http2Error('NESTED_PUSH');
    const [options = noOptions, callback] = typeof second === 'function' ? [noOptions, second] : [second, third];
    validateFunction(callback, 'callback');
    validateObject(options, 'options');
    const fields = fieldsOfObject(headers);
    const request = this[kRequestHeaders];
    fields.setDefault(':method', 'GET');
    if (fields.get('host') === undefined) fields.setDefault(':authority', request[':authority'] ?? request.host);
    fields.setDefault(':scheme', request[':scheme']);
    fields.setDefault(':path', '/');
    const id = native.promise(session.link, parent, session.encode(fields, Pseudo.request));
    if (id < 0) return nextTick(callback, engineError(id));

    const promised = fields.toObject();
    const stream = new ServerHttp2Stream(session, id, promised);
    stream[kState].sentFields = fields;
    stream[kState].receiveEnd();
    if (options.endStream) stream.end();
    announceStream(serverChannels, stream, promised);
    nextTick(callback, null, stream, promised);
  }

  override _write(chunk: unknown, encoding: string, done: Done): void {
    if (!this[kState].responded && !this.closed) this.respond();
    super._write(chunk, encoding, done);
  }

  override _writev(writes: PendingWrite[], done: Done): void {
    if (!this[kState].responded && !this.closed) this.respond();
    super._writev(writes, done);
  }

  override _final(done: Done): void {
    const state = this[kState];
    super._final(done);
    if (!state.waitsForTrailers && !state.sendsFile) state.noteResponseEnd();
  }
}
