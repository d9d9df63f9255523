// The expected figures are Node's, except where it loses counts in regrouping.
const assert = require('node:assert/strict');
const { createHistogram, createSlidingWindowHistogram } = require('node:perf_hooks');
const { test } = require('../../../tests/harness.cjs');

function histogramOf(values, options) {
  const histogram = createHistogram(options);
  for (const value of values) histogram.record(value);
  return histogram;
}

const first = () => histogramOf([1, 2, 2, 3, 5, 8, 13, 40, 5000, 100_000]);
const second = () => histogramOf([2, 3, 3, 9, 20, 41, 70_000]);
const figuresOf = (value) =>
  typeof value === 'object' ? Object.values(value).flatMap(figuresOf) : [Number(value.toPrecision(6))];
const assertNear = (actual, expected) => assert.deepEqual(figuresOf(actual), expected);

test('a histogram describes its distribution', () => {
  const a = first();
  assertNear([a.cdf(4999), a.ccdf(5003), a.countAt(2), a.skewness, a.kurtosis], [0.8, 0.1, 2, 2.65458, 5.07214]);
  assertNear([...a.percentilesAt([99, 10])], [10, 1, 99, 100_031]);
  assertNear([...second().linearBuckets(40_000)], [40_000, 6, 80_000, 1]);
  assertNear([...a.logBuckets(1, 10).values()], [1, 5, 2, 0, 1, 1]);
  assertNear(a.meanCI({ confidence: 0.8 }), [10_507.6, -3261.8, 24_277]);
  const even = histogramOf(Array.from({ length: 100 }, (_, i) => i + 1));
  assertNear([even.percentileCI(50), even.percentileCI(99)], [50, 40, 61, 99, 97, 100]);
});

test('two histograms are compared', () => {
  const [a, b] = [first(), second()];
  assertNear([a.ksTest(b), a.cohensD(b), a.cliffsD(b)], [0.171429, 0.0168654, -0.114286]);
  assertNear(a.welchTest(b), [0.0353515, 14.3768, 0.972286, -29_685.9, 30_683.4]);
  assertNear(a.mannWhitneyTest(b), [31, -0.392288, 0.694846]);
  assertNear(a.welchTest(histogramOf([7])), [0, 0, 1, 0, 0]);
});

test('moving averages follow the latest values', () => {
  const recent = histogramOf([10, 20, 15, 5000], { halfLife: 1, threshold: 15, highest: 100 });
  assertNear(
    [recent.ewmaMean, recent.ewmaStddev, recent.ewmaErrorRate, recent.burnRate(0.9)],
    [15, 3.53553, 0.25, 2.5],
  );
});

test('a snapshot keeps what was there, and values can be taken out', () => {
  const a = first();
  const before = a.snapshot();
  a.record(0);
  assert.deepEqual([before.count, a.diff(before).count, a.diff(before).max], [10, 1, 0]);
  assert.throws(() => before.diff(a), { code: 'ERR_INVALID_ARG_VALUE' });
  a.subtract(second());
  assert.deepEqual([a.count, a.countAt(2), a.countAt(3), a.resetCount], [9, 1, 0, 1]);
  assert.throws(() => a.diff(before), { code: 'ERR_INVALID_STATE' });
});

test('a corrected value brings those that its pause hid', () => {
  const corrected = createHistogram();
  corrected.recordCorrected(90_001, 7);
  const plain = histogramOf(Array.from({ length: 12_857 }, (_, i) => 90_001 - 7 * i));
  assert.deepEqual(corrected.toJSON(), plain.toJSON());
});

test('a sliding window forgets whole chunks', async () => {
  const counted = createSlidingWindowHistogram({ chunks: 2, recordsPerChunk: 3 });
  const oldest = [1, 2, 3, 4, 5, 6, 7].map((value) => counted.record(value) ?? counted.snapshot().min);
  assert.deepEqual(oldest, [1, 1, 1, 1, 1, 1, 4]);
  counted.reset();
  counted.record(9n);
  assert.equal(counted.snapshot().count, 1);
  const timed = createSlidingWindowHistogram({ chunks: 2, chunkDuration: 1 });
  timed.record(1);
  await new Promise((resolve) => setTimeout(resolve, 5));
  assert.equal(timed.snapshot().count, 0);
});

test('regrouping keeps every count, whatever the base or the step', () => {
  const histogram = createHistogram();
  for (const value of [1, 50, 5000, 70000]) histogram.record(value);
  const total = (groups) => groups.values().reduce((sum, count) => sum + count);
  for (const base of [1.0001, 1.5, 2, 1e300, Infinity]) assert.equal(total(histogram.logBuckets(2, base)), 4);
  assert.equal(total(histogram.linearBuckets(1)), 4);
  assert.deepEqual([...histogram.logBuckets(2, 1.5).keys()].slice(0, 5), [2, 3, 5, 8, 12]);
});
