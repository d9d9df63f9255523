// The opening handshake, which travels as any fetch does: through its connections, proxies and dispatchers.
import type { Buffer } from '../buffer/buffer.ts';
import { hash } from '../crypto/hash.ts';
import { randomBytes } from '../crypto/random.ts';
import { Exchange } from '../fetch/exchange.ts';
import type { HeaderList } from '../fetch/header_list.ts';
import { writeFields } from '../fetch/request_fields.ts';
import type { RequestState } from '../fetch/request_state.ts';
import { send } from '../fetch/routing.ts';
import { fieldName } from '../http/fields.ts';
import type { Socket } from '../net/socket.ts';

export interface Agreement {
  socket: Socket;
  protocol: string;
  extensions: string;
  headers: HeaderList;
}

const acceptSuffix = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const deflateAnswer =
  /^permessage-deflate(\s*;\s*(server|client)_(no_context_takeover|max_window_bits="?([89]|1[0-5])"?))*$/;

export class Handshake extends Exchange {
  readonly #key = randomBytes(16).toString('base64');
  readonly #request: RequestState;
  readonly #protocols: readonly string[];
  readonly #onAgreed: (agreement: Agreement) => void;
  readonly onError: (error: unknown) => void;

  /** The request's URL is http: or https:. */
  constructor(
    request: RequestState,
    protocols: readonly string[],
    onAgreed: (agreement: Agreement) => void,
    onError: (error: unknown) => void,
  ) {
    super(request.url, 'GET');
    this.#request = request;
    this.#protocols = protocols;
    this.#onAgreed = onAgreed;
    this.onError = onError;
    this.upgrade = 'websocket';
  }

  start(): void {
    const request = this.#request;
    const set = (name: string, value: string): void => request.headers.set(fieldName(name), value);
    set('sec-websocket-key', this.#key);
    set('sec-websocket-version', '13');
    if (this.#protocols.length > 0) set('sec-websocket-protocol', this.#protocols.join(', '));
    set('sec-websocket-extensions', 'permessage-deflate; client_max_window_bits');
    request.mode = 'websocket';
    request.cache = 'no-store';
    writeFields(this, request);
    send(this, request.dispatcher);
  }

  onResponse(status: number): void {
    this.abort();
    this.onError(new Error(`Received status ${status}, and not 101.`));
  }

  #faultIn(headers: HeaderList, { protocol, extensions }: Agreement): string | undefined {
    if (headers.get('upgrade')?.toLowerCase() !== 'websocket')
      return 'Server did not set Upgrade header to "websocket".';
    if (!/(^|[\s,])upgrade($|[\s,])/i.test(headers.get('connection') ?? '')) {
      return 'Server did not set Connection header to "upgrade".';
    }
    if (headers.get('sec-websocket-accept') !== hash('sha1', this.#key + acceptSuffix, 'base64')) {
      return 'Incorrect hash received in Sec-WebSocket-Accept header.';
    }
    if (extensions !== '' && !deflateAnswer.test(extensions)) return 'Server chose an extension that was not offered.';
    const isOffered = this.#protocols.length === 0 ? protocol === '' : this.#protocols.includes(protocol);
    return isOffered ? undefined : 'Server did not choose one of the protocols offered.';
  }

  override onTakeOver(headers: HeaderList, socket: Socket, rest: Buffer): void {
    const protocol = headers.get('sec-websocket-protocol') ?? '';
    const agreement = { socket, headers, protocol, extensions: headers.get('sec-websocket-extensions') ?? '' };
    const fault = this.#faultIn(headers, agreement);
    if (rest.length > 0) socket.unshift(rest);
    if (fault === undefined) return this.#onAgreed(agreement);
    socket.destroy();
    this.onError(new Error(fault));
  }
}
