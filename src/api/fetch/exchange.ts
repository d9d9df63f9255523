// One request and its response, as seen by whatever carries them: a pooled connection, or a program's dispatcher.
// fetch, a WebSocket's handshake and a proxy tunnel each extend it.
import type { Buffer } from '../buffer/buffer.ts';
import type { Socket } from '../net/socket.ts';
import type { UrlRecord } from '../url/url_record.ts';
import type { ReadableCore } from '../webstream/readable_core.ts';
import type { HeaderList } from './header_list.ts';
import type { Upstream } from './incoming_body.ts';

/** Hears what only a carrier knows. */
export interface Watcher {
  onDialing(): void;
  onDialed(socket: Socket, version: 'h1' | 'h2'): void;
  onDialFailed(error: unknown): void;
  onHeadSent(head: string, socket: Socket): void;
  onChunkSent(chunk: string | Uint8Array): void;
  onBodySent(): void;
  /** Names and values in turn. */
  onTrailers(fields: readonly string[]): void;
  onAbandoned(reason: unknown): void;
}

const usualBodyMethods = new Set(['POST', 'PUT', 'PATCH', 'QUERY', 'PROPFIND', 'PROPPATCH']);

export abstract class Exchange implements Upstream {
  declare readonly url: UrlRecord;
  declare readonly method: string;
  /** Lines of the head, less those that the carrier writes: Host, Connection, Upgrade and the framing. */
  fields = '';
  /** A stream is locked already. */
  body: string | Uint8Array | ReadableCore | undefined = undefined;
  /** In bytes. A stream of unknown length is sent in chunks. */
  length: number | undefined = undefined;
  /** The carrier is done with a body that was too long to send with the head. */
  isUploaded = false;
  declare closesConnection: boolean;
  /** The protocol to ask for. */
  upgrade: string | undefined = undefined;
  /** Set while it is being carried. */
  carrier: Upstream | undefined = undefined;
  watcher: Watcher | undefined = undefined;
  /** How often a server has said that it did nothing with the request. */
  refusals = 0;

  constructor(url: UrlRecord, method: string) {
    this.url = url;
    this.method = method;
    // Some servers send a body anyway, which would be taken for the next response.
    this.closesConnection = method === 'HEAD';
  }

  abstract onResponse(status: number, statusText: string, headers: HeaderList): void;
  /** The last call, like onEnd and onTakeOver. */
  abstract onError(error: unknown): void;

  /** Where the next chunk should be put, if that matters. `toCome` is zero when it is unknown. */
  roomFor(_length: number, _toCome: number): Buffer | undefined {
    return undefined;
  }

  /** False asks for no more until resume(). */
  onData(_chunk: Uint8Array): boolean {
    return true;
  }

  onEnd(): void {}

  /** After an upgrade or a CONNECT, in place of onResponse. The socket is paused, and `rest` came with the head. */
  onTakeOver(_headers: HeaderList, socket: Socket, _rest: Buffer): void {
    socket.destroy();
  }

  /** Its head is about to go out. */
  onSending(): void {}

  /** The value of Content-Length, if it has one. */
  get statedLength(): number | undefined {
    if (this.length === undefined && this.body !== undefined) return undefined;
    return this.length || (usualBodyMethods.has(this.method) ? 0 : undefined);
  }

  /** Leaves the carrier, and reports the error. */
  fail(error: unknown): void {
    this.carrier = undefined;
    this.onError(error);
  }

  fieldPairs(): string[][] {
    return Array.from(this.fields.matchAll(/([^:]+): (.*)\r\n/g), (line) => line.slice(1));
  }

  resume(): void {
    this.carrier?.resume();
  }

  /** Nothing is called afterwards. */
  abort(): void {
    const { carrier } = this;
    this.carrier = undefined;
    carrier?.abort();
  }
}
