// HTTPParser, the callback interface that packages take from _http_common, on rondo's own parser.
import { invalidState } from '../../engine/errors.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { FastBuffer } from '../buffer/fast_buffer.ts';
import type { Head } from './head.ts';
import http from './http.public.ts';
import { MessageKind, MessageReader, type ParseError } from './message_reader.ts';
import { defaultMaxHeaderSize, Strictness } from './settings.ts';

const Slot = {
  kOnMessageBegin: 0,
  kOnHeaders: 1,
  kOnHeadersComplete: 2,
  kOnBody: 3,
  kOnMessageComplete: 4,
  kOnExecute: 5,
  kOnTimeout: 6,
};
const Constant = { REQUEST: 1, RESPONSE: 2, kLenientNone: 0, kLenientHeaderValueRelaxed: 1024, kLenientAll: 1023 };
/** What the callback for a head may return. */
const Verdict = { skipBody: 1, upgrade: 2 };

class CallbackReader extends MessageReader {
  readonly #owner: Parser;
  #upgrades = false;
  error: ParseError | undefined;
  unread = 0;

  constructor(owner: Parser, kind: number, strictness: number, maxHeaderSize: number) {
    super(kind, strictness, maxHeaderSize);
    this.#owner = owner;
  }

  #call(slot: number, ...args: unknown[]): unknown {
    const callback = this.#owner[slot];
    return typeof callback === 'function' ? callback.apply(this.#owner, args) : undefined;
  }

  protected onHead(head: Head): void {
    const { major, minor, method, subject, upgrades, keepsAlive } = head;
    const start =
      method === ''
        ? [undefined, undefined, head.status, subject]
        : [http.METHODS.indexOf(method), subject, undefined, undefined];
    this.#call(Slot.kOnMessageBegin);
    const verdict = this.#call(Slot.kOnHeadersComplete, major, minor, head.rawFields(), ...start, upgrades, keepsAlive);
    this.#upgrades = upgrades || verdict === Verdict.upgrade;
    if (verdict === Verdict.skipBody || verdict === Verdict.upgrade) this.skipBody();
  }

  protected onBody(chunk: Buffer): void {
    this.#call(Slot.kOnBody, new FastBuffer(chunk));
  }

  protected onEnd(trailers: Head | undefined): void {
    if (trailers !== undefined) this.#call(Slot.kOnHeaders, trailers.rawFields(), '');
    if (this.#upgrades) this.unread = this.takeRest().length;
    this.#call(Slot.kOnMessageComplete);
  }

  protected onError(error: ParseError): void {
    this.error = error;
  }
}

class Parser {
  [slot: number]: unknown;
  #reader: CallbackReader | undefined;
  #input: Buffer | undefined;

  initialize(type: number, _resource?: object, maxHeaderSize = 0, leniency = 0): void {
    const kind = type === Constant.RESPONSE ? MessageKind.response : MessageKind.request;
    const lenient = leniency === Constant.kLenientHeaderValueRelaxed ? Strictness.relaxed : Strictness.insecure;
    this.#reader = new CallbackReader(
      this,
      kind,
      leniency ? lenient : Strictness.strict,
      maxHeaderSize || defaultMaxHeaderSize(),
    );
  }

  /** Gives the number of bytes used, or the error. */
  execute(bytes: Uint8Array): number | ParseError {
    const reader = this.#reader;
    if (reader === undefined) throw invalidState('The parser is not initialized');
    this.#input = new FastBuffer(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    reader.unread = 0;
    reader.feed(this.#input);
    this.#input = undefined;
    return reader.error ?? bytes.byteLength - reader.unread;
  }

  finish(): ParseError | undefined {
    return this.#reader?.finish();
  }

  getCurrentBuffer(): Buffer {
    return new FastBuffer(this.#input ?? new Uint8Array(0));
  }

  close(): void {
    this.#reader = undefined;
  }

  /** Takes it off its server's list. These parsers are never on one. */
  remove(): void {}

  free(): void {
    this.close();
  }
}

export const HTTPParser = Object.assign(Object.defineProperty(Parser, 'name', { value: 'HTTPParser' }), Constant, Slot);
