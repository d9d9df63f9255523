// What makes a net.Server or a tls.Server an HTTP/2 server. A subclass calls initServing from its constructor,
// and passes its prototype to addServingMembers.
import { lazy } from '../../engine/lazy.ts';
import { validateFunction } from '../../engine/validate.ts';
import { captureRejectionSymbol } from '../events/emitter.ts';
import type { Server as NetServer } from '../net/server.ts';
import { clearTimeout, setTimeout } from '../timers/timeouts.ts';
import type { Headers } from './fields.ts';
import type { SessionOptions } from './options.ts';
import type { Http2ServerRequest } from './server_request.ts';
import type { Http2ServerResponse } from './server_response.ts';
import { ServerHttp2Session } from './server_session.ts';
import type { ServerHttp2Stream } from './server_stream.ts';
import type { SessionSocket } from './session_state.ts';
import { checkedSettings, type Settings } from './settings.ts';

const compatibility = lazy(() => import('./compatibility.ts'));

export interface ServerOptions extends SessionOptions {
  origins?: unknown[];
  Http2ServerRequest?: typeof Http2ServerRequest;
  Http2ServerResponse?: typeof Http2ServerResponse;
}

export type RequestListener = (request: Http2ServerRequest, response: Http2ServerResponse) => unknown;

export const kOptions: unique symbol = Symbol('options');
const kSessions: unique symbol = Symbol('sessions');

export type Server = NetServer & { timeout: number; [kOptions]: ServerOptions; [kSessions]: Set<ServerHttp2Session> };

const usualUnknownProtocolMs = 10_000;
const refusal =
  'HTTP/1.0 403 Forbidden\r\nContent-Type: text/plain\r\n\r\n' +
  'Missing ALPN Protocol, expected `h2` to be available.\n' +
  'To accept HTTP/1 requests, give the server the `allowHTTP1` option, or listen for its `unknownProtocol` event.\n';

export const wantsHttp1 = ({ alpnProtocol }: SessionSocket): boolean =>
  alpnProtocol === false || alpnProtocol === 'http/1.1';

function refuse(server: Server, socket: SessionSocket): void {
  if (server.emit('unknownProtocol', socket)) return;
  const timer = setTimeout(
    () => socket.destroy(),
    server[kOptions].unknownProtocolTimeout ?? usualUnknownProtocolMs,
  ).unref();
  socket.once('close', () => clearTimeout(timer)).on('error', () => socket.destroy());
  socket.resume().end(refusal);
}

export function startSession(this: Server, socket: SessionSocket): void {
  if (wantsHttp1(socket)) return refuse(this, socket);
  const options = this[kOptions];
  const session = new ServerHttp2Session(options, socket, this);
  this[kSessions].add(session);
  session.on('stream', (stream: ServerHttp2Stream, headers: Headers, flags: number, list: string[]) => {
    this.emit('stream', stream, headers, flags, list);
  });
  session.on('error', (error: Error) => this.emit('sessionError', error, session));
  session.once('close', () => this[kSessions].delete(session));
  if (this.timeout) {
    session.setTimeout(this.timeout, () => {
      if (!session.closed && !this.emit('timeout', session)) session.destroy();
    });
  }
  socket.server ??= this;
  if (options.origins && socket.encrypted) session.origin(...options.origins);
  this.emit('session', session);
}

/** Requests and responses are made only for a server that listens for them. */
function adoptCompatibility(this: Server, event: string | symbol): void {
  if (event === 'request') this.off('newListener', adoptCompatibility).on('stream', compatibility().serveStream);
}

export function initServing(base: NetServer, options: ServerOptions, listener: RequestListener | undefined): void {
  const server = base as Server;
  checkedSettings(options.settings ?? {});
  server[kOptions] = options;
  server[kSessions] = new Set();
  server.timeout = 0;
  server.on('newListener', adoptCompatibility);
  if (typeof listener === 'function') server.on('request', listener);
}

function answerRejection(stream: ServerHttp2Stream, error: unknown): void {
  if (stream.headersSent || stream.closed) stream.destroy(error);
  else stream.respond({ ':status': 500 }, { endStream: true });
}

export function addServingMembers(prototype: NetServer): void {
  const base: NetServer = Object.getPrototypeOf(prototype);
  const members: ThisType<Server> = {
    setTimeout(msecs: number, callback?: () => void) {
      this.timeout = msecs;
      if (callback === undefined) return this;
      validateFunction(callback, 'callback');
      return this.on('timeout', callback);
    },
    updateSettings(settings: Settings = {}) {
      checkedSettings(settings);
      this[kOptions].settings = { ...this[kOptions].settings, ...settings };
    },
    close(callback?: (error?: Error) => void) {
      base.close.call(this, callback);
      for (const session of this[kSessions]) session.close();
      return this;
    },
    [captureRejectionSymbol](error: unknown, event: string | symbol, subject: never, response: Http2ServerResponse) {
      if (event === 'stream') answerRejection(subject, error);
      else if (event === 'request') compatibility().answerRejection(response);
      else base[captureRejectionSymbol].call(this, error, event, subject);
    },
  };
  Object.assign(prototype, members);
}
