// What an IncomingMessage keeps behind its accessors. Most requests have no body and are never read, so their stream
// state is made only when something touches it, and is then set to where it would have got by that time.
import type { Buffer } from '../buffer/buffer.ts';
import type { AbortController } from '../events/abort.ts';
import { EventEmitter } from '../events/emitter.ts';
import { ReadableState } from '../stream/readable_state.ts';
import type { Head } from './head.ts';
import { addDistinctField, addField, type DistinctHeaders, type Headers, joinField } from './incoming_fields.ts';
import type { IncomingMessage } from './incoming_message.ts';

const plainEmit = EventEmitter.prototype.emit;

/** The connection that a message arrives on. */
export interface Source {
  /** The message's reader wants more. */
  onDemand(): void;
}

/** Headers or trailers, in each form that has been asked for. */
export class Section {
  head: Head | undefined = undefined;
  limit = 0;
  raw: string[] | undefined = undefined;
  joined: Headers | undefined = undefined;
  distinct: DistinctHeaders | undefined = undefined;

  rawFields(): string[] {
    this.raw ??= this.head?.rawFields(this.limit) ?? [];
    return this.raw;
  }

  joinedFields(joinsRepeats: unknown): Headers {
    this.joined ??= this.#collect<Headers>({}, joinsRepeats ? joinField : addField);
    return this.joined;
  }

  distinctFields(): DistinctHeaders {
    this.distinct ??= this.#collect<DistinctHeaders>(Object.create(null), addDistinctField);
    return this.distinct;
  }

  #collect<T>(target: T, add: (target: T, name: string, value: string) => void): T {
    const { raw } = this;
    if (raw === undefined) return this.head?.forEachField(target, add, this.limit) ?? target;
    // The program may have changed the list.
    const length = Math.min(raw.length, this.limit * 2);
    for (let i = 0; i < length; i += 2) add(target, (raw[i] as string).toLowerCase(), raw[i + 1] as string);
    return target;
  }
}

export class IncomingState extends Section {
  declare readonly message: IncomingMessage;
  source: Source | null = null;
  stream: ReadableState | undefined = undefined;
  trailers: Section | undefined = undefined;
  aborter: AbortController | undefined = undefined;
  /** The body has all arrived. */
  ended = false;
  /** It has ended and closed, and nobody was watching. */
  passed = false;
  /** The exchange broke off before it was over. */
  interrupted = false;
  consuming = false;
  dumped = false;

  constructor(message: IncomingMessage) {
    super();
    this.message = message;
  }

  makeStream(): ReadableState {
    const stream = new ReadableState(undefined, this.message, false);
    stream.highWaterMark = this.message.client?.readableHighWaterMark ?? stream.highWaterMark;
    // Nothing reads ahead until the program does.
    stream.readingMore = true;
    stream.ended = this.ended;
    if (this.passed) stream.endEmitted = stream.destroyed = stream.closed = stream.closeEmitted = stream.flowing = true;
    this.stream = stream;
    return stream;
  }

  get isUnwatched(): boolean {
    const { message } = this;
    return this.stream === undefined && this.ended && message._eventsCount === 0 && message.emit === plainEmit;
  }

  dumpIfUnread(): void {
    if (!this.consuming && !this.stream?.dataEmitted) this.message._dump();
  }

  /** False when the reader has fallen behind. */
  receive(chunk: Buffer): boolean {
    return this.dumped || this.message.push(chunk);
  }

  complete(trailers: Head | undefined): void {
    if (trailers !== undefined) {
      this.trailers = new Section();
      this.trailers.head = trailers;
      this.trailers.limit = this.limit;
    }
    this.ended = this.message.complete = true;
    if (this.stream !== undefined || this.message._eventsCount > 0) this.message.push(null);
  }

  interrupt(): void {
    this.interrupted = true;
    this.aborter?.abort();
  }
}
