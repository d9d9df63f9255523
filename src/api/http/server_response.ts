// ServerResponse: the status line, and the interim responses that may come before it.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateInteger, validateObject } from '../../engine/validate.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { withMembersOf } from '../events/legacy_constructor.ts';
import type { Done } from '../stream/options.ts';
import { headersSent, invalidCharacter } from './errors.ts';
import { linkValue } from './field_values.ts';
import { type FieldValue, fieldName, flatText, hasInvalidCharacter } from './fields.ts';
import type { IncomingMessage } from './incoming_message.ts';
import { flatFields, type GivenFields, saysChunked, storeHead } from './outgoing_head.ts';
import { exposeState, initOutgoing, kState, OutgoingMessage, type OutgoingOptions } from './outgoing_message.ts';
import type { HttpSocket } from './outgoing_state.ts';
import { STATUS_CODES } from './protocol.ts';

const inspection = lazy(() => import('../util/format.ts'));
const created = channel('http.server.response.created');
/** The last line for each code. */
const statusLines = new Map<number, { reason: string; line: string }>();

function statusLine(code: number, reason: string): string {
  const last = statusLines.get(code);
  if (last?.reason === reason) return last.line;
  const text = `${reason}`;
  if (hasInvalidCharacter(text)) throw invalidCharacter('statusMessage');
  const line = flatText('HTTP/1.1 ', code, ' ', text, '\r\n');
  statusLines.set(code, { reason: text, line });
  return line;
}

const invalidStatus = (code: unknown): Error =>
  codedError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${describeStatus(code)}`);

function describeStatus(code: unknown): string {
  return typeof code === 'object' && code !== null ? inspection().format('%s', code) : String(code);
}

/** Fields given to writeHead replace those of the same name that were set before. */
function mergeFields(response: ServerResponse, given: GivenFields): void {
  if (!Array.isArray(given)) {
    const fields = given as Record<string, FieldValue>;
    for (const name of Object.keys(fields)) if (name) response.setHeader(name, fields[name] as FieldValue);
    return;
  }
  const flat = flatFields(given) as string[];
  for (let i = 0; i < flat.length; i += 2) if (flat[i]) response.removeHeader(flat[i] as string);
  for (let i = 0; i < flat.length; i += 2) if (flat[i]) response.appendHeader(flat[i] as string, flat[i + 1] as string);
}

function closeAssigned(this: HttpSocket): void {
  this._httpMessage?.[kState].close();
}

class ServerResponseClass extends OutgoingMessage {
  declare req: IncomingMessage;
  declare statusCode: number;
  declare statusMessage: string | undefined;

  constructor(_request: IncomingMessage, options?: OutgoingOptions) {
    super(options);
  }

  writeHead(statusCode: number, reason?: string | GivenFields, fields?: GivenFields): this {
    const state = this[kState];
    if (state.header) throw headersSent('write');
    const code = statusCode | 0;
    if (code < 100 || code > 999) throw invalidStatus(statusCode);
    let given = fields;
    let phrase: string;
    if (typeof reason === 'string') {
      phrase = reason;
    } else {
      phrase = this.statusMessage || STATUS_CODES[code] || 'unknown';
      given ??= reason;
    }
    this.statusCode = code;
    this.statusMessage = phrase;
    if (given && state.fields !== null) mergeFields(this, given);
    const line = statusLine(code, phrase);
    if (code < 200 || code === 204 || code === 304) state.hasBody = false;
    // The client may yet send the body that it was not asked for.
    if (state.expectsContinue && !state.sentContinue) state.shouldKeepAlive = false;
    storeHead(state, line, code, state.fields ?? given ?? null);
    return this;
  }

  override _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  writeInformation(statusCode: number, fields?: GivenFields | null, callback?: Done): boolean {
    const state = this[kState];
    if (state.header) throw headersSent('write');
    validateInteger(statusCode, 'statusCode', 100, 199);
    if (statusCode === 101) throw invalidStatus(statusCode);
    if (typeof (fields ?? {}) !== 'object') validateObject(fields, 'headers');
    let text = `HTTP/1.1 ${statusCode} ${STATUS_CODES[statusCode] ?? 'unknown'}\r\n`;
    const flat = flatFields(Array.isArray(fields) ? fields : Object.entries(fields ?? {}));
    for (let i = 0; i < flat.length; i += 2) text += fieldName(flat[i]).lineFor(flat[i + 1], state.isRelaxed);
    return this._writeRaw(`${text}\r\n`, 'latin1', callback);
  }

  writeContinue(callback?: Done): void {
    this.writeInformation(100, null, callback);
    this[kState].sentContinue = true;
  }

  writeProcessing(callback?: Done): void {
    this.writeInformation(102, null, callback);
  }

  writeEarlyHints(hints: Record<string, FieldValue>, callback?: Done): void {
    validateObject(hints, 'hints');
    const { link, ...others } = hints;
    const links = link === undefined || link === null ? '' : linkValue(link);
    if (links !== '') this.writeInformation(103, { Link: links, ...others }, callback);
  }

  assignSocket(socket: HttpSocket): void {
    if (socket._httpMessage) {
      throw codedError(Error, 'ERR_HTTP_SOCKET_ASSIGNED', 'ServerResponse has an already assigned socket');
    }
    socket.on('close', closeAssigned);
    socket._httpMessage = this;
    this.socket = socket;
    this.emit('socket', socket);
    this._flush();
  }

  detachSocket(socket: HttpSocket): void {
    socket.removeListener('close', closeAssigned);
    socket._httpMessage = null;
    this.socket = null;
  }
}

const construct = function ServerResponse(
  this: ServerResponse,
  request: IncomingMessage,
  options?: OutgoingOptions,
): void {
  const state = initOutgoing(this, options);
  this.req = request;
  state.sendDate = true;
  if (request.method === 'HEAD') state.hasBody = false;
  if ((request.httpVersionMajor as number) < 1 || (request.httpVersionMinor as number) < 1) {
    state.chunksByDefault = saysChunked.test(request.headers.te as string);
    state.shouldKeepAlive = false;
  }
  if (created.hasSubscribers) created.publish({ request, response: this });
};

const { prototype } = ServerResponseClass;
Object.assign(prototype, { statusCode: 200, statusMessage: undefined });
exposeState(prototype, {
  _sent100: 'sentContinue',
  _expect_continue: 'expectsContinue',
  _maxRequestsPerSocket: 'mostRequests',
});

export type ServerResponse = ServerResponseClass;
export const ServerResponse = withMembersOf(ServerResponseClass, construct, 'ServerResponse');
