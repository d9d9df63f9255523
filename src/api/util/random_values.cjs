// Seeded values of every printable kind, for comparing inspect, equality and diffs with Node's.
const { seededRandom } = require('../../../tests/harness.cjs');

class Point {}
class List extends Array {}

/** Returns a function that makes a value of at most the given depth. The same seed gives the same series. */
function randomValues(seed) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (choices) => choices[below(choices.length)];
  const several = (limit, make) => Array.from({ length: below(limit) }, make);
  const text = () =>
    several(pick([3, 8, 40]), () => pick(['a', 'bc', 'def ', '\n', "'", '"', '漢', '😀', '\\', 'x'])).join('');
  const number = () => pick([0, -0, 1, Number.NaN, 1.5, below(10), below(1000), -below(1e7), random()]);
  const key = () => pick(['a', 'b', 'key', 'longer_name', 'a-b', 7, Symbol.for('s'), text()]);
  const primitive = () =>
    pick([number, number, text, text, () => pick([null, undefined, true, 12n, Symbol.for('x')])])();
  const ancestors = [];

  return function value(depth) {
    if (depth === 0 || below(4) === 0) return ancestors.length > 0 && below(30) === 0 ? pick(ancestors) : primitive();
    const child = () => value(depth - 1);
    const withProperties = (object, limit) => {
      ancestors.push(object);
      for (const name of several(limit, key))
        if (!(name in object) && !ArrayBuffer.isView(object)) object[name] = child();
      ancestors.pop();
      return object;
    };
    return pick([
      () => withProperties({}, 6),
      () => withProperties({}, 3),
      () => withProperties(pick([new Point(), Object.create(null)]), 4),
      () => several(5, child),
      () => withProperties(several(9, child), 2),
      () => several(pick([12, 40, 130]), pick([number, () => below(100), () => 'x'.repeat(below(9)), primitive])),
      () => List.from(several(4, child)),
      () => new Set(several(5, child)),
      () => new Map(several(4, () => [child(), child()])),
      () => pick([Uint8Array, Float64Array]).from(several(30, number)),
      () => withProperties(pick([new Date(below(1e12)), /a+/g, Object(1), Object('s'), () => {}]), 2),
      () => Object.assign(new TypeError('bad'), { stack: 'TypeError: bad\n    at f (/a.js:1:1)', code: child() }),
      () => pick([new ArrayBuffer(below(5)), new Map([[1, 2]]).entries(), new Proxy({ a: child() }, {})]),
    ])();
  };
}

module.exports = { randomValues };
