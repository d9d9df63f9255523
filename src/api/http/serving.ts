// What makes a net.Server or a tls.Server an HTTP server: its options, its connections and their deadlines.
// A subclass calls initServing from its constructor, and passes its prototype to addServingMembers.
import { outOfRange } from '../../engine/errors.ts';
import { withFastProperties } from '../../engine/fast_properties.ts';
import { validateBoolean, validateFunction, validateInteger } from '../../engine/validate.ts';
import { captureRejectionSymbol } from '../events/emitter.ts';
import type { Server as NetServer, ServerOptions as NetServerOptions } from '../net/server.ts';
import type { Socket } from '../net/socket.ts';
import { clearInterval, setInterval, type Timeout } from '../timers/timeouts.ts';
import { nowMs } from '../timers/timers_binding.js';
import { uniqueNamesOf } from './fields.ts';
import { IncomingMessage } from './incoming_message.ts';
import type { OutgoingOptions } from './outgoing_message.ts';
import { STATUS_CODES } from './protocol.ts';
import type { ServerConnection } from './server_connection.ts';
import { ServerResponse } from './server_response.ts';
import { copyParsingOptions, type ParsingOptions } from './settings.ts';

export interface ServerOptions extends NetServerOptions, ParsingOptions {
  IncomingMessage?: typeof IncomingMessage;
  ServerResponse?: typeof ServerResponse;
  requestTimeout?: number;
  headersTimeout?: number;
  keepAliveTimeout?: number;
  keepAliveTimeoutBuffer?: number;
  connectionsCheckingInterval?: number;
  requireHostHeader?: boolean;
  rejectNonStandardBodyWrites?: boolean;
  optimizeEmptyRequests?: boolean;
  uniqueHeaders?: string[];
  shouldUpgradeCallback?: (request: IncomingMessage) => boolean;
}

export type RequestListener = (request: IncomingMessage, response: ServerResponse) => unknown;

export const kConnectionsCheckingInterval: unique symbol = Symbol('http.server.connectionsCheckingInterval');
const kServing: unique symbol = Symbol('serving');

export interface ServingMembers extends ParsingOptions {
  [kServing]?: Serving;
  [kConnectionsCheckingInterval]?: Timeout;
  timeout: number;
  requestTimeout: number;
  headersTimeout: number;
  keepAliveTimeout: number;
  keepAliveTimeoutBuffer: number;
  connectionsCheckingInterval: number;
  maxHeadersCount: number | null;
  maxRequestsPerSocket: number | null;
  httpAllowHalfOpen: boolean;
  requireHostHeader: boolean;
  rejectNonStandardBodyWrites: boolean;
  shouldUpgradeCallback: ((request: IncomingMessage) => boolean) | undefined;
  closeAllConnections(): void;
  closeIdleConnections(): void;
  setTimeout(ms: number, callback?: (socket: Socket) => void): this;
}

export type HttpServer = NetServer & ServingMembers;

export class Serving {
  readonly connections = new Set<ServerConnection>();
  IncomingMessage = IncomingMessage;
  ServerResponse = ServerResponse;
  uniqueNames: ReadonlySet<string> | null = null;
  optimizesEmptyRequests = false;

  responseOptions(server: HttpServer, socket: Socket): OutgoingOptions {
    const highWaterMark = socket._writableState?.highWaterMark;
    return { highWaterMark, rejectNonStandardBodyWrites: server.rejectNonStandardBodyWrites };
  }
}

/** Any emitter can serve, through http._connectionListener. */
export function servingOf(server: HttpServer): Serving {
  server[kServing] ??= new Serving();
  return server[kServing];
}

function duration(options: ServerOptions, name: keyof ServerOptions, fallback: number): number {
  const value = options[name];
  if (value === undefined) return fallback;
  validateInteger(value, name, 0);
  return value;
}

function flag(options: ServerOptions, name: keyof ServerOptions, fallback: boolean): boolean {
  const value = options[name];
  if (value === undefined) return fallback;
  validateBoolean(value, `options.${name}`);
  return value;
}

function hasUpgradeListener(this: HttpServer): boolean {
  return this.listenerCount('upgrade') > 0;
}

function watchDeadlines(this: HttpServer): void {
  clearInterval(this[kConnectionsCheckingInterval]);
  const check = (): void => {
    const now = nowMs();
    for (const connection of servingOf(this).connections) {
      connection.checkDeadlines(now, this.headersTimeout, this.requestTimeout);
    }
  };
  this[kConnectionsCheckingInterval] = setInterval(check, this.connectionsCheckingInterval).unref();
  withFastProperties(this); // each request reads a dozen of them
}

/** The caller adds connectionListener (server_connection.ts) for the event that brings its sockets. */
export function initServing(server: HttpServer, options: ServerOptions, listener: RequestListener | undefined): void {
  const serving = servingOf(server);
  serving.IncomingMessage = options.IncomingMessage || IncomingMessage;
  serving.ServerResponse = options.ServerResponse || ServerResponse;
  serving.uniqueNames = uniqueNamesOf(options.uniqueHeaders);
  serving.optimizesEmptyRequests = flag(options, 'optimizeEmptyRequests', false);
  copyParsingOptions(server, options);
  server.requestTimeout = duration(options, 'requestTimeout', 300_000);
  server.headersTimeout = duration(options, 'headersTimeout', Math.min(60_000, server.requestTimeout));
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw outOfRange('headersTimeout', '<= requestTimeout', server.headersTimeout);
  }
  server.keepAliveTimeout = duration(options, 'keepAliveTimeout', 5000);
  server.keepAliveTimeoutBuffer = duration(options, 'keepAliveTimeoutBuffer', 1000);
  server.connectionsCheckingInterval = duration(options, 'connectionsCheckingInterval', 30_000);
  server.requireHostHeader = flag(options, 'requireHostHeader', true);
  server.rejectNonStandardBodyWrites = flag(options, 'rejectNonStandardBodyWrites', false);
  const { shouldUpgradeCallback = hasUpgradeListener } = options;
  validateFunction(shouldUpgradeCallback, 'options.shouldUpgradeCallback');
  server.shouldUpgradeCallback = shouldUpgradeCallback;
  server.httpAllowHalfOpen = false;
  server.timeout = 0;
  server.maxHeadersCount = null;
  server.maxRequestsPerSocket = 0;
  if (listener) server.on('request', listener);
  server.on('listening', watchDeadlines);
}

function answerRejection(response: ServerResponse): void {
  if (response.headersSent || response.writableEnded) {
    response.destroy();
    return;
  }
  // They were meant for another response, and may say too much.
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  response.statusCode = 500;
  response.end(STATUS_CODES[500]);
}

export function addServingMembers(prototype: NetServer): void {
  const base: NetServer = Object.getPrototypeOf(prototype);
  const members: ThisType<HttpServer> = {
    close(callback?: (error?: Error) => void) {
      this.closeIdleConnections();
      clearInterval(this[kConnectionsCheckingInterval]);
      return base.close.call(this, callback);
    },
    closeAllConnections() {
      for (const connection of servingOf(this).connections) connection.socket.destroy();
    },
    closeIdleConnections() {
      for (const connection of servingOf(this).connections) connection.closeIfIdle();
    },
    setTimeout(ms: number, callback?: () => void) {
      this.timeout = ms;
      return callback ? this.on('timeout', callback) : this;
    },
    async [Symbol.asyncDispose]() {
      await new Promise<void>((resolve, reject) => this.close((error) => (error ? reject(error) : resolve())));
    },
    [captureRejectionSymbol](error: unknown, event: string | symbol, subject: Socket, response: ServerResponse) {
      if (event === 'request') answerRejection(response);
      else base[captureRejectionSymbol].call(this, error, event, subject);
    },
  };
  Object.assign(prototype, members);
}
