// What sessions and streams report to performance observers and diagnostics channels.
import { elapsedMs } from '../../engine/engine_binding.js';
import { channel } from '../diagnostics_channel/channel.ts';
import { startEntry } from '../net/timing.ts';

function channelsOf(side: string) {
  const named = (event: string) => channel(`http2.${side}.stream.${event}`);
  return {
    created: named('created'),
    start: named('start'),
    finish: named('finish'),
    error: named('error'),
    close: named('close'),
  };
}

export const serverChannels = channelsOf('server');
export const clientChannels = channelsOf('client');
export const bodyChunkSent = channel('http2.client.stream.bodyChunkSent');
export const bodySent = channel('http2.client.stream.bodySent');

type Report = (detail: object) => void;

export class StreamMetrics {
  readonly #report: Report;
  readonly #startMs = elapsedMs();
  readonly #detail = {
    bytesRead: 0,
    bytesWritten: 0,
    timeToFirstByte: 0,
    timeToFirstByteSent: 0,
    timeToFirstHeader: 0,
  };

  /** Nothing unless it is observed. */
  static start(): StreamMetrics | undefined {
    const report = startEntry('http2', 'Http2Stream', noDetail);
    return report && new StreamMetrics(report);
  }

  constructor(report: Report) {
    this.#report = report;
  }

  get ageMs(): number {
    return elapsedMs() - this.#startMs;
  }

  noteHeaders(): void {
    this.#detail.timeToFirstHeader ||= this.ageMs;
  }

  noteRead(size: number): void {
    this.#detail.timeToFirstByte ||= this.ageMs;
    this.#detail.bytesRead += size;
  }

  noteWritten(size: number): void {
    this.#detail.timeToFirstByteSent ||= this.ageMs;
    this.#detail.bytesWritten += size;
  }

  finish(id: number): void {
    this.#report({ ...this.#detail, id });
  }
}

const noDetail = {};

export class SessionMetrics {
  readonly #report = startEntry('http2', 'Http2Session', noDetail);
  readonly detail = { maxConcurrentStreams: 0, pingRTT: 0, streamCount: 0 };
  totalStreamMs = 0;

  noteStream(openCount: number): void {
    this.detail.streamCount++;
    if (openCount > this.detail.maxConcurrentStreams) this.detail.maxConcurrentStreams = openCount;
  }

  finish(traffic: object): void {
    const streamAverageDuration = this.totalStreamMs / Math.max(this.detail.streamCount, 1);
    this.#report?.({ ...traffic, ...this.detail, streamAverageDuration });
  }
}

/** For a stream that is made and started in one step. */
export function announceStream(channels: typeof serverChannels, stream: object, headers: object): void {
  if (channels.created.hasSubscribers) channels.created.publish({ stream, headers });
  if (channels.start.hasSubscribers) channels.start.publish({ stream, headers });
}
