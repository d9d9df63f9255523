// createSlidingWindowHistogram: the latest values, in chunks that expire whole. It needs no timer.
import { illegalConstructor, invalidArgValue } from '../../engine/errors.ts';
import { validateInteger, validateObject } from '../../engine/validate.ts';
import { createHistogram, type RecordableHistogram, validateValue } from './histogram.ts';
import { performance } from './performance.ts';

const internal = Symbol('internal');
const longestChunkMs = 18_446_744_073_709;

interface Plan {
  chunks: number;
  /** In milliseconds or in records. */
  chunkSize: number;
  isTimed: boolean;
  create(): RecordableHistogram;
}

class SlidingWindowHistogram {
  readonly #plan: Plan;
  readonly #ring: { number: number; histogram: RecordableHistogram }[] = [];
  #startMs = performance.now();
  #records = 0;

  constructor(key: unknown, plan: Plan) {
    if (key !== internal) throw illegalConstructor();
    this.#plan = plan;
    this.#ring[0] = { number: 0, histogram: plan.create() };
  }

  #chunkNumber(records: number): number {
    return Math.floor((this.#plan.isTimed ? performance.now() - this.#startMs : records) / this.#plan.chunkSize);
  }

  record(value: number | bigint): void {
    // Before a chunk is given up for it.
    validateValue(value);
    const number = this.#chunkNumber(this.#records++);
    const chunk = (this.#ring[number % this.#plan.chunks] ??= { number, histogram: this.#plan.create() });
    if (chunk.number !== number) chunk.histogram.reset();
    chunk.number = number;
    chunk.histogram.record(value);
  }

  snapshot(): object {
    const oldest = this.#chunkNumber(Math.max(this.#records - 1, 0)) - this.#plan.chunks + 1;
    const merged = this.#plan.create();
    for (const chunk of this.#ring) if (chunk !== undefined && chunk.number >= oldest) merged.add(chunk.histogram);
    return merged.snapshot();
  }

  reset(): void {
    for (const chunk of this.#ring) if (chunk !== undefined) chunk.number = -Infinity;
    this.#startMs = performance.now();
    this.#records = 0;
  }
}

export function createSlidingWindowHistogram(options: Record<string, unknown>): SlidingWindowHistogram {
  validateObject(options, 'options');
  const { chunks, chunkDuration, recordsPerChunk, lowest, highest, figures } = options;
  validateInteger(chunks, 'options.chunks', 1, 1024);
  const isTimed = chunkDuration !== undefined;
  if (isTimed === (recordsPerChunk !== undefined)) {
    throw invalidArgValue('options', options, 'must specify exactly one of "chunkDuration" or "recordsPerChunk"');
  }
  const chunkSize = isTimed ? chunkDuration : recordsPerChunk;
  if (isTimed) validateInteger(chunkSize, 'options.chunkDuration', 1, longestChunkMs);
  else validateInteger(chunkSize, 'options.recordsPerChunk', 1);
  const create = () => createHistogram({ lowest, highest, figures });
  return new SlidingWindowHistogram(internal, { chunks, chunkSize, isTimed, create });
}
