// ServerHttp2Session: taking requests, and telling a client where else it may send them.
import { invalidArgType, outOfRange } from '../../engine/errors.ts';
import { validateString } from '../../engine/validate.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { invalidCharacter } from '../http/errors.ts';
import { hasInvalidCharacter } from '../http/fields.ts';
import type { Duplex } from '../stream/duplex.ts';
import { URL } from '../url/url.ts';
import { http2Error } from './errors.ts';
import type { Headers } from './fields.ts';
import * as native from './link_binding.js';
import { kAccept, kState } from './members.ts';
import { announceStream, serverChannels } from './metrics.ts';
import { endsStream } from './notices.ts';
import type { SessionOptions } from './options.ts';
import { ServerHttp2Stream } from './server_stream.ts';
import { activeState, Http2Session } from './session.ts';

const kServer: unique symbol = Symbol('server');
// A frame of the smallest size that a peer may insist on, less the two bytes of an origin's length.
const mostText = 16382;

function originOf(given: unknown): unknown {
  if (typeof given === 'string') return new URL(given).origin;
  return typeof given === 'object' && given !== null ? (given as URL).origin : given;
}

export class ServerHttp2Session extends Http2Session {
  declare readonly [kServer]: EventEmitter | undefined;

  constructor(options: SessionOptions, socket: Duplex, server?: EventEmitter) {
    super(true, options, socket);
    this[kServer] = server;
  }

  get server(): EventEmitter | undefined {
    return this[kServer];
  }

  altsvc(alt: string, originOrStream: unknown): void {
    const { link } = activeState(this);
    const isForStream = typeof originOrStream === 'number';
    if (isForStream && (originOrStream >>> 0 !== originOrStream || originOrStream === 0)) {
      throw outOfRange('originOrStream', `> 0 && < ${2 ** 32}`, originOrStream);
    }
    const origin = isForStream ? '' : originOf(originOrStream);
    if (originOrStream !== undefined && typeof origin !== 'string') throw notAnOrigin(originOrStream);
    if (!isForStream && (origin === '' || origin === 'null')) throw http2Error('ALTSVC_INVALID_ORIGIN');
    validateString(alt, 'alt');
    if (hasInvalidCharacter(alt)) throw invalidCharacter('alt');
    if (alt.length + String(origin ?? '').length > mostText) throw http2Error('ALTSVC_LENGTH');
    if (typeof origin !== 'string') throw notAnOrigin(originOrStream);
    native.sendAltSvc(link, isForStream ? originOrStream | 0 : 0, origin, alt);
  }

  origin(...given: unknown[]): void {
    const { link } = activeState(this);
    if (given.length === 0) return;
    const origins = given.map((each) => {
      const origin = originOf(each);
      validateString(origin, 'origin');
      if (origin === 'null') throw http2Error('INVALID_ORIGIN');
      return origin;
    });
    if (origins.join('  ').length > mostText) throw http2Error('ORIGIN_LENGTH');
    native.sendOrigins(link, origins);
  }

  [kAccept](id: number, headers: Headers, flags: number, list: string[]): void {
    const stream = new ServerHttp2Stream(this[kState], id, headers);
    const state = stream[kState];
    state.metrics?.noteHeaders();
    state.endAfterHeaders = endsStream(flags);
    if (state.endAfterHeaders) state.receiveEnd();
    announceStream(serverChannels, stream, headers);
    this.emit('stream', stream, headers, flags, list);
  }
}

const notAnOrigin = (value: unknown): Error =>
  invalidArgType('originOrStream', ['string', 'number', 'URL', 'Object'], value);
