const assert = require('node:assert');
const { isDeepStrictEqual } = require('node:util');
const { crc32 } = require('node:zlib');
const { test, seededRandom } = require('../../../../tests/harness.cjs');
const { randomValues } = require('../random_values.cjs');

function passes(check, actual, expected) {
  try {
    check(actual, expected, 'no diff');
    return true;
  } catch (error) {
    if (error.code !== 'ERR_ASSERTION') throw error;
    return false;
  }
}

/** A checksum of 1,500 verdicts. Those below are of Node 26's. */
function verdicts(judge) {
  const random = seededRandom(3);
  const below = (limit) => Math.floor(random() * limit);
  return crc32(Array.from({ length: 1500 }, () => Number(judge(below))).join(''));
}

test('two nodes of one tangled graph get the verdict that Node gives', () => {
  // Node looks for cycles only once it has met one.
  const loop = () => ((list) => Object.assign(list, [list]))([]);
  assert.deepStrictEqual(loop(), loop());
  const checksum = verdicts((below) => {
    const nodes = Array.from({ length: 2 + below(5) }, () => ({}));
    for (const key of 'ab'.slice(below(2))) for (const node of nodes) node[key] = nodes[below(nodes.length)];
    return isDeepStrictEqual(nodes[0], nodes[1]);
  });
  assert.strictEqual(checksum, 729614236);
});

test('holes are treated as on Node', () => {
  const checksum = verdicts((below) => {
    const list = () => {
      const items = new Array(below(5));
      for (let i = 0; i < items.length; i++) if (below(4) > 0) items[i] = [1, 2, undefined][below(3)];
      return items;
    };
    return passes(assert.partialDeepStrictEqual, list(), list());
  });
  assert.strictEqual(checksum, 2753861709);
  const [hole, withNull] = [new Array(1), [null]];
  const loosely = [
    [hole, withNull],
    [withNull, hole],
    [hole, [undefined]],
  ].map((pair) => passes(assert.deepEqual, ...pair));
  assert.deepStrictEqual(loosely, [true, false, false]);
});

test('large sets and maps in another order take a few readings of each member', () => {
  let readings = 0;
  const member = (id) => ({
    get inner() {
      readings++;
      return { tags: [id] };
    },
  });
  const count = 2000;
  const members = (step) => Array.from({ length: count }, (_, i) => member((i * step) % count));
  assert.deepStrictEqual(new Set(members(1)), new Set(members(7)));
  assert.deepEqual(new Map(members(1).map((key) => [key, 1])), new Map(members(7).map((key) => [key, '1'])));
  assert.ok(!isDeepStrictEqual(new Set(members(1)), new Set(members(7).with(900, member(1)))));
  assert.ok(readings < 20 * count, `${readings} readings`);
});

test('members of every kind find their match', () => {
  const members = () => {
    const value = randomValues(9);
    return Array.from({ length: 300 }, () => [value(2)]);
  };
  const twins = members();
  const pairs = members()
    .map((one, i) => [one, twins[i]])
    .filter(([a, b]) => isDeepStrictEqual(a, b));
  const shuffled = pairs.map((pair, i) => [pair[1], (i * 37) % 101]).sort((a, b) => a[1] - b[1]);
  assert.ok(isDeepStrictEqual(new Set(pairs.map(([a]) => a)), new Set(shuffled.map(([b]) => b))));
});

test('a module namespace equals an object like it', async () => {
  const twin = Object.defineProperty({ __proto__: null, a: 1 }, Symbol.toStringTag, { value: 'Module' });
  assert.deepStrictEqual(await import('data:text/javascript,export const a = 1'), twin);
});

test('objects shared at every level are not compared again and again', () => {
  const tower = (base) => Array.from({ length: 100 }).reduce((below) => [below, below], base);
  assert.ok(isDeepStrictEqual(tower(1), tower(1)));
  assert.ok(!isDeepStrictEqual([tower(1), tower(1)], [tower(1), tower(2)]));
});

test('long cycles are found, and nesting deeper than the stack is an error', () => {
  const chain = (length, isRing) => {
    const last = {};
    let first = last;
    for (let i = 1; i < length; i++) first = { next: first };
    if (isRing) last.next = first;
    return first;
  };
  assert.ok(isDeepStrictEqual(chain(500, true), chain(500, true)));
  assert.ok(!isDeepStrictEqual(chain(500, true), chain(501, true)));
  assert.throws(() => isDeepStrictEqual(chain(100_000), chain(100_000)), RangeError);
});

test("a strict comparison sees a Blob's size, a File's name and an event's type and detail", () => {
  for (const make of [
    (text) => new Blob([text]),
    (text) => new File([], text, { lastModified: 1 }),
    (text) => new Event(text),
    (text) => new CustomEvent('type', { detail: { text } }),
  ]) {
    assert.deepStrictEqual(make('a'), make('a'));
    assert.notDeepStrictEqual(make('a'), make('bb'));
    assert.deepEqual(make('a'), make('bb'));
  }
  assert.deepStrictEqual(Object.create(Blob.prototype), Object.create(Blob.prototype));
});
