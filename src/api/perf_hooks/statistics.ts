// Textbook statistics over a histogram's buckets.
import { complementaryError, logGamma } from './histogram_binding.js';

/** Each value that occurs and how often, in rising order. */
export type Sample = [value: number, count: number][];

const sum = (sample: Sample, measure: (value: number) => number) =>
  sample.reduce((total, [value, count]) => total + measure(value) * count, 0);

/** `variance` is the unbiased estimate. */
function summarize(sample: Sample) {
  const size = sum(sample, () => 1);
  const mean = sum(sample, (value) => value) / size;
  const moment = (power: number) => sum(sample, (value) => (value - mean) ** power) / size;
  return { size, mean, moment, variance: (moment(2) * size) / (size - 1) };
}

/** The skewness for 3, and the excess kurtosis for 4. */
export function shape(sample: Sample, power: 3 | 4): number {
  const { size, moment, variance } = summarize(sample);
  if (size < power || variance === 0) return 0;
  return moment(power) / moment(2) ** (power / 2) - (power === 4 ? 3 : 0);
}

/** The regularized incomplete beta function, by its continued fraction (DLMF 8.17.22). */
function beta(x: number, a: number, b: number): number {
  if (x <= 0 || x >= 1) return x <= 0 ? 0 : 1;
  if (x > (a + 1) / (a + b + 2)) return 1 - beta(1 - x, b, a);
  const nonZero = (value: number) => value || 1e-300;
  let [fraction, upper, lower] = [1, 1, 0];
  for (let i = 1; i < 1e6; i++) {
    const m = i >> 1;
    const term = ((i % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m)) * x) / ((a + i - 1) * (a + i));
    lower = 1 / nonZero(1 + term * lower);
    upper = nonZero(1 + term / upper);
    fraction *= upper * lower;
    if (!(Math.abs(upper * lower - 1) > 1e-15)) break;
  }
  return Math.exp(logGamma(a + b) - logGamma(a) - logGamma(b) + a * Math.log(x) + b * Math.log1p(-x)) / (a * fraction);
}

/** The least number in a range for which `holds` is true, given that it is for all greater ones. */
function least(from: number, to: number, holds: (x: number) => boolean, round = (x: number) => x): number {
  let [low, high] = [from, to];
  for (let middle = round((low + high) / 2); middle > low && middle < high; middle = round((low + high) / 2)) {
    if (holds(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** The chance that Student's t is further from zero. */
const tails = (t: number, freedom: number) => beta(freedom / (freedom + t * t), freedom / 2, 0.5);

function around(centre: number, error: number, freedom: number, confidence: number) {
  const margin = freedom > 0 ? error * least(0, 1e18, (t) => tails(t, freedom) <= 1 - confidence) : Number.NaN;
  return { __proto__: null, lower: centre - margin, upper: centre + margin };
}

export function meanInterval(sample: Sample, confidence: number): object {
  const { size, mean, variance } = summarize(sample);
  const { lower, upper } = around(mean, Math.sqrt(variance / size), size - 1, confidence);
  return { __proto__: null, mean, lower, upper };
}

/** The ranks, from 1, between which a quantile lies. */
export function quantileRanks(size: number, quantile: number, confidence: number): [lower: number, upper: number] {
  const binomial = (chance: number) =>
    least(-1, size, (k) => beta(1 - quantile, size - k, k + 1) >= chance, Math.floor);
  return [Math.max(binomial((1 - confidence) / 2), 1), Math.min(binomial((1 + confidence) / 2) + 1, size)];
}

export function welchTest(one: Sample, other: Sample, confidence: number): object {
  const [a, b] = [summarize(one), summarize(other)];
  const [spreadA, spreadB] = [a.variance / a.size, b.variance / b.size];
  const error = Math.sqrt(spreadA + spreadB);
  const isTestable = error > 0;
  const tStatistic = isTestable ? (a.mean - b.mean) / error : 0;
  const degreesOfFreedom = isTestable ? error ** 4 / (spreadA ** 2 / (a.size - 1) + spreadB ** 2 / (b.size - 1)) : 0;
  const pValue = isTestable ? tails(tStatistic, degreesOfFreedom) : 1;
  const confidenceInterval = isTestable
    ? around(a.mean - b.mean, error, degreesOfFreedom, confidence)
    : around(0, 0, 1, confidence);
  return { __proto__: null, tStatistic, degreesOfFreedom, pValue, confidenceInterval };
}

export function cohensD(one: Sample, other: Sample): number {
  const [a, b] = [summarize(one), summarize(other)];
  const pooled = Math.sqrt(((a.size - 1) * a.variance + (b.size - 1) * b.variance) / (a.size + b.size - 2));
  return pooled > 0 ? (a.mean - b.mean) / pooled : 0;
}

/** The tests that depend only on the order of the values. */
export function compareRanks(one: Sample, other: Sample) {
  const [m, n] = [sum(one, () => 1), sum(other, () => 1)];
  let [wins, ties, distance, belowInOne, belowInOther] = [0, 0, 0, 0, 0];
  for (let i = 0, j = 0; m * n > 0 && (i < one.length || j < other.length); ) {
    const value = Math.min(one[i]?.[0] ?? Infinity, other[j]?.[0] ?? Infinity);
    const a = one[i]?.[0] === value ? one[i++][1] : 0;
    const b = other[j]?.[0] === value ? other[j++][1] : 0;
    wins += a * (belowInOther + b / 2);
    ties += (a + b) ** 3 - (a + b);
    distance = Math.max(distance, Math.abs((belowInOne += a) / m - (belowInOther += b) / n));
  }
  const deviation = Math.sqrt(((m * n) / 12) * (m + n + 1 - ties / ((m + n) * (m + n - 1))));
  const zScore = deviation > 0 ? (wins - (m * n) / 2) / deviation : 0;
  return {
    kolmogorovSmirnov: distance,
    cliffsDelta: m * n > 0 ? (2 * wins) / (m * n) - 1 : 0,
    mannWhitney: {
      __proto__: null,
      uStatistic: wins,
      zScore,
      pValue: complementaryError(Math.abs(zScore) / Math.SQRT2),
    },
  };
}
