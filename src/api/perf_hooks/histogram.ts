// createHistogram and monitorEventLoopDelay.
import {
  illegalConstructor,
  invalidArgType,
  invalidArgValue,
  invalidThis,
  notBuilt,
  outOfRange,
} from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateArray, validateInteger, validateNumber, validateObject } from '../../engine/validate.ts';
import { setInterval, type Timeout } from '../timers/timeouts.ts';
import * as hdr from './histogram_binding.js';
import { inspectAsJson } from './inspect_as_json.ts';
import type { Sample } from './statistics.ts';

const statistics = lazy(() => import('./statistics.ts'));

const internal = Symbol('internal');
const batchSize = 256;

/** Numbers cross into C++ in batches, since a call costs four times as much as counting one. */
class Tally {
  readonly #counts: hdr.Counts;
  readonly #batch = new Float64Array(batchSize);
  #size = 0;

  constructor(counts: hdr.Counts) {
    this.#counts = counts;
  }

  record(value: number): void {
    if (this.#size === batchSize) this.flush();
    this.#batch[this.#size++] = value;
  }

  flush(): hdr.Counts {
    if (this.#size > 0) hdr.recordAll(this.#counts, this.#batch, this.#size);
    this.#size = 0;
    return this.#counts;
  }
}

let tallyOf: (histogram: Histogram) => Tally;
const countsOf = (histogram: Histogram) => tallyOf(histogram).flush();

const sampleOf = (histogram: Histogram) => hdr.sample(countsOf(histogram));

function toBigInt(value: unknown, name: string, least: number): bigint {
  if (typeof value !== 'bigint') validateInteger(value, name, least);
  else if (value < least || value >= 2n ** 63n) throw outOfRange(name, `>= ${least} && < 2 ** 63`, value);
  return BigInt(value);
}

export function validateValue(value: unknown): void {
  if (typeof value === 'bigint') toBigInt(value, 'val', 0);
  else validateInteger(value, 'val', 0);
}

function validatePercentile(value: unknown, name: string): asserts value is number {
  validateNumber(value, name);
  if (!(value > 0 && value <= 100)) throw outOfRange(name, '> 0 && <= 100', value);
}

function toFraction(value: unknown, name: string): number {
  validateNumber(value, name);
  if (!(value > 0 && value < 1)) throw outOfRange(name, '> 0 && < 1', value);
  return value;
}

function confidenceOf(options: { confidence?: unknown } = {}): number {
  validateObject(options, 'options');
  const { confidence = 0.95 } = options;
  return toFraction(confidence, 'options.confidence');
}

function toHistogram(other: unknown): Histogram {
  if (!(other instanceof Histogram)) throw invalidArgType('other', 'Histogram', other);
  return other;
}

function toRecordable(other: unknown): Histogram {
  if (!(other instanceof RecordableHistogram)) throw invalidArgType('other', 'RecordableHistogram', other);
  return other;
}

/** As in Node, a histogram has nothing to compare with in itself. */
const pairOf = (one: Histogram, other: unknown) =>
  [sampleOf(one), one === other ? [] : sampleOf(toHistogram(other))] as [Sample, Sample];

class Histogram {
  declare readonly count: number;
  declare readonly min: number;
  declare readonly max: number;
  declare readonly exceeds: number;
  readonly #tally: Tally;

  constructor(key: unknown, counts: hdr.Counts) {
    if (key !== internal) throw illegalConstructor();
    this.#tally = new Tally(counts);
  }

  static {
    tallyOf = (histogram) => {
      if (typeof histogram !== 'object' || histogram === null || !(#tally in histogram)) throw invalidThis('Histogram');
      return histogram.#tally;
    };
  }

  get mean(): number {
    return hdr.mean(countsOf(this));
  }

  get stddev(): number {
    return hdr.stddev(countsOf(this));
  }

  get percentilesBigInt(): Map<number, bigint> {
    return new Map(hdr.percentiles(countsOf(this)));
  }

  get percentiles(): Map<number, number> {
    return new Map(hdr.percentiles(countsOf(this)).map(([percent, value]) => [percent, Number(value)]));
  }

  percentileBigInt(percentile: number): bigint {
    validatePercentile(percentile, 'percentile');
    return hdr.percentile(countsOf(this), percentile);
  }

  percentile(percentile: number): number {
    return Number(this.percentileBigInt(percentile));
  }

  percentilesAt(percentiles: number[]): Map<number, number> {
    validateArray(percentiles, 'percentiles');
    const wanted = Array.from(percentiles, (percentile, i) => {
      validatePercentile(percentile, `percentiles[${i}]`);
      return percentile;
    });
    return new Map(wanted.sort((a, b) => a - b).map((percentile) => [percentile, this.percentile(percentile)]));
  }

  countAt(value: number): number {
    return hdr.rank(countsOf(this), value)[0];
  }

  cdf(value: number): number {
    return hdr.rank(countsOf(this), value)[1] / (this.count || 1);
  }

  ccdf(value: number): number {
    return 1 - this.cdf(value);
  }

  linearBuckets(stepSize: number): Map<number, number> {
    validateInteger(stepSize, 'stepSize', 1);
    return new Map(hdr.regroup(countsOf(this), stepSize));
  }

  logBuckets(firstBucket: number, base: number): Map<number, number> {
    validateInteger(firstBucket, 'firstBucket', 1);
    validateNumber(base, 'base');
    if (!(base > 1)) throw outOfRange('base', '> 1', base);
    return new Map(hdr.regroup(countsOf(this), firstBucket, base));
  }

  get skewness(): number {
    return statistics().shape(sampleOf(this), 3);
  }

  get kurtosis(): number {
    return statistics().shape(sampleOf(this), 4);
  }

  get ewmaMean(): number {
    return hdr.recent(countsOf(this))[0];
  }

  get ewmaStddev(): number {
    return hdr.recent(countsOf(this))[1];
  }

  get ewmaErrorRate(): number {
    return hdr.recent(countsOf(this))[2];
  }

  burnRate(sloTarget: number): number {
    return this.ewmaErrorRate / (1 - toFraction(sloTarget, 'sloTarget'));
  }

  meanCI(options?: object): object {
    return statistics().meanInterval(sampleOf(this), confidenceOf(options));
  }

  percentileCI(percentile: number, options?: object): object {
    const [value, size] = [this.percentile(percentile), this.count];
    const ranks = statistics().quantileRanks(size, percentile / 100, confidenceOf(options));
    const [lower, upper] = ranks.map((rank) => (size === 0 ? 0 : this.percentile((rank / size) * 100)));
    return { __proto__: null, value, lower, upper };
  }

  welchTest(other: Histogram, options?: object): object {
    return statistics().welchTest(...pairOf(this, other), confidenceOf(options));
  }

  cohensD(other: Histogram): number {
    return statistics().cohensD(...pairOf(this, other));
  }

  ksTest(other: Histogram): number {
    return statistics().compareRanks(...pairOf(this, other)).kolmogorovSmirnov;
  }

  cliffsD(other: Histogram): number {
    return statistics().compareRanks(...pairOf(this, other)).cliffsDelta;
  }

  mannWhitneyTest(other: Histogram): object {
    return statistics().compareRanks(...pairOf(this, other)).mannWhitney;
  }

  snapshot(): Histogram {
    return new Histogram(internal, hdr.copy(countsOf(this)));
  }

  diff(other: Histogram): Histogram {
    return new Histogram(internal, hdr.since(countsOf(this), countsOf(toHistogram(other))));
  }

  get resetCount(): number {
    return hdr.total(countsOf(this), 4);
  }

  reset(): void {
    hdr.reset(countsOf(this));
  }

  toJSON(): object {
    const { count, min, max, mean, exceeds, stddev, skewness, kurtosis, ewmaMean, ewmaStddev, ewmaErrorRate } = this;
    const figures = { count, min, max, mean, exceeds, stddev, skewness, kurtosis, ewmaMean, ewmaStddev, ewmaErrorRate };
    return { ...figures, percentiles: Object.fromEntries(this.percentiles) };
  }
}
inspectAsJson(Histogram, 'Histogram', ({ min, max, mean, exceeds, stddev, skewness, kurtosis, count, percentiles }) => {
  return { min, max, mean, exceeds, stddev, skewness, kurtosis, count, percentiles };
});

for (const [index, name] of ['count', 'min', 'max', 'exceeds'].entries()) {
  Object.defineProperties(Histogram.prototype, {
    [name]: {
      configurable: true,
      get(this: Histogram) {
        return hdr.total(countsOf(this), index);
      },
    },
    [`${name}BigInt`]: {
      configurable: true,
      get(this: Histogram) {
        return hdr.bigTotal(countsOf(this), index);
      },
    },
  });
}

export class RecordableHistogram extends Histogram {
  record(value: number | bigint): void {
    const tally = tallyOf(this);
    validateValue(value);
    if (typeof value === 'bigint') hdr.record(tally.flush(), value);
    else tally.record(value);
  }

  recordDelta(): void {
    hdr.recordDelta(countsOf(this));
  }

  add(other: RecordableHistogram): void {
    hdr.add(countsOf(this), countsOf(toRecordable(other)));
  }

  subtract(other: RecordableHistogram): void {
    hdr.subtract(countsOf(this), countsOf(toRecordable(other)));
  }

  recordCorrected(value: number | bigint, expectedInterval: number | bigint): void {
    const measured = toBigInt(value, 'val', 0);
    if (typeof expectedInterval !== typeof value)
      throw invalidArgType('expectedInterval', typeof value, expectedInterval);
    hdr.recordCorrected(countsOf(this), measured, toBigInt(expectedInterval, 'expectedInterval', 1));
  }
}

class ELDHistogram extends Histogram {
  readonly #resolution: number;
  #sampler: Timeout | undefined;

  constructor(key: unknown, counts: hdr.Counts, resolution: number) {
    super(key, counts);
    this.#resolution = resolution;
  }

  enable(): boolean {
    if (this.#sampler !== undefined) return false;
    const counts = countsOf(this);
    hdr.startDelta(counts);
    this.#sampler = setInterval(hdr.recordDelta, this.#resolution, counts).unref();
    return true;
  }

  disable(): boolean {
    const wasEnabled = this.#sampler?.close() !== undefined;
    this.#sampler = undefined;
    return wasEnabled;
  }

  [Symbol.dispose](): void {
    this.disable();
  }
}

type Options = Record<string, unknown>;

function createCounts({
  lowest = 1,
  highest = Number.MAX_SAFE_INTEGER,
  figures = 3,
  halfLife = 0,
  threshold = 0,
}: Options) {
  const low = toBigInt(lowest, 'options.lowest', 1);
  if (typeof highest !== 'bigint') validateInteger(highest, 'options.highest', 2 * Number(low));
  else if (highest < 2n * low) throw invalidArgValue('options.highest', highest, undefined, RangeError);
  validateInteger(figures, 'options.figures', 1, 5);
  validateNumber(halfLife, 'options.halfLife', 0);
  validateNumber(threshold, 'options.threshold', 0);
  return hdr.create(low, BigInt(highest), figures, halfLife, threshold);
}

export function createHistogram(options: Options = {}): RecordableHistogram {
  validateObject(options, 'options');
  return new RecordableHistogram(internal, createCounts(options));
}

export function monitorEventLoopDelay(options: Options = {}): ELDHistogram {
  validateObject(options, 'options');
  const { resolution = 10, lowest = 1000, highest = 2n ** 63n - 1n, figures } = options;
  validateInteger(resolution, 'options.resolution', 1);
  if (options.samplePerIteration === true) throw notBuilt('samplePerIteration');
  return new ELDHistogram(internal, createCounts({ lowest, highest, figures }), resolution);
}
