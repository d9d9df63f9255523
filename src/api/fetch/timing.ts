// The resource entry of a fetch. Once the timeline's buffer is full, and with no observer, nothing is measured.
import { elapsedMs } from '../../engine/engine_binding.js';
import { performance } from '../perf_hooks/performance.ts';
import type { TimingInfo } from '../perf_hooks/resource_timing.ts';
import { isObserved, kept } from '../perf_hooks/timeline.ts';
import type { UrlRecord } from '../url/url_record.ts';

/** The buffer's length when it last had no room for an entry. */
let fullAt = -1;

export class Timing {
  readonly #url: string;
  readonly #startMs = elapsedMs();
  /** When the last redirect ended, or zero. */
  redirectedMs = 0;
  requestMs = 0;
  responseMs = 0;
  encodedSize = 0;

  static start(url: UrlRecord): Timing | undefined {
    return kept.resource.length !== fullAt || isObserved('resource') ? new Timing(url) : undefined;
  }

  constructor(url: UrlRecord) {
    this.#url = url.href;
  }

  finish(status: number, decodedBodySize: number): void {
    const fetchStart = this.redirectedMs || this.#startMs;
    // As on Node, the stages of connecting are not told apart.
    const finalConnectionTimingInfo = {
      domainLookupStartTime: fetchStart,
      domainLookupEndTime: fetchStart,
      connectionStartTime: fetchStart,
      connectionEndTime: fetchStart,
      secureConnectionStartTime: fetchStart,
    };
    const info = {
      startTime: this.#startMs,
      redirectStartTime: this.redirectedMs && this.#startMs,
      redirectEndTime: this.redirectedMs,
      postRedirectStartTime: fetchStart,
      finalServiceWorkerStartTime: 0,
      finalNetworkRequestStartTime: this.requestMs || fetchStart,
      finalNetworkResponseStartTime: this.responseMs,
      endTime: elapsedMs(),
      encodedBodySize: this.encodedSize,
      decodedBodySize,
      finalConnectionTimingInfo,
    } as unknown as TimingInfo;
    const before = kept.resource.length;
    performance.markResourceTiming(info, this.#url, 'fetch', globalThis, '', undefined, status);
    fullAt = kept.resource.length === before ? before : -1;
  }
}
