const assert = require('node:assert/strict');
const { once } = require('node:events');
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');
const { test, seededRandom } = require('../../tests/harness.cjs');

const trap = String.raw`{"x":0,"\t":{"x":0,"\\":0}}`;

test('an escaped key is not taken for an earlier one, in any context', async () => {
  const code = `JSON.stringify(JSON.parse(${JSON.stringify(trap)}))`;
  assert.equal(vm.runInThisContext(code), trap);
  assert.equal(vm.runInNewContext(code), trap);
  assert.ok(vm.runInNewContext('Object.getPrototypeOf(JSON.parse(trap)) === Object.prototype', { trap }));
  const worker = new Worker(`require('node:worker_threads').parentPort.postMessage(${code})`, { eval: true });
  assert.deepEqual(await once(worker, 'message'), [trap]);
});

test('random values come back as they were written', () => {
  const random = seededRandom(1);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const some = (most, make) => Array.from({ length: random() * (most + 1) }, make);
  const string = () => some(pick([2, 2, 2, 70]), () => pick([...'\\\\\\"\n\tn:1é 世\ud800'])).join('');
  const object = (depth) => Object.fromEntries(some(3, () => [string(), value(depth - 1)]));
  const array = (depth) => some(2, () => value(depth - 1));
  const value = (depth) => pick(depth > 0 ? [object, object, array, string] : [string, () => null])(depth);
  for (let i = 0; i < 3000; i++) {
    const text = JSON.stringify(value(3));
    const spaced = JSON.stringify(JSON.parse(text), null, 1).replace(/^( *"(?:[^"\\]|\\.)*"):/gm, '$1 \r\n:');
    assert.equal(JSON.stringify(JSON.parse(text)), text);
    assert.equal(JSON.stringify(JSON.parse(text, (_key, item) => item)), text);
    assert.equal(JSON.stringify(JSON.parse(text, 'no reviver')), text);
    assert.equal(JSON.stringify(JSON.parse(spaced)), text);
  }
});

test('a reviver sees the keys, holders and sources of the text', () => {
  const seen = [];
  JSON.parse(String.raw`{"x":1.0,"\t":2,"\\":"\n"}`, function (key, value, { source }) {
    seen.push([key, source, Object.keys(this).join('')]);
    return value;
  });
  assert.deepEqual(seen, [
    ['x', '1.0', 'x\t\\'],
    ['\t', '2', 'x\t\\'],
    ['\\', '"\\n"', 'x\t\\'],
    ['', undefined, ''],
  ]);
});

test('an error has its place in the text as given', () => {
  for (const reviver of [undefined, () => assert.fail()]) {
    assert.throws(() => JSON.parse(`${trap}?`, reviver), { message: new RegExp(`at position ${trap.length} `) });
  }
  for (const text of ['\\', '"\\', '\\":', '{"\\\\"']) assert.throws(() => JSON.parse(text), SyntaxError);
  assert.throws(() => JSON.parse(Symbol()), TypeError);
});

test('nesting is not limited by the stack', () => {
  const depth = 30_000;
  let value = JSON.parse(`${'['.repeat(depth)}${trap}${']'.repeat(depth)}`);
  while (Array.isArray(value)) [value] = value;
  assert.equal(JSON.stringify(value), trap);
});

test('JSON.parse looks like the builtin', () => {
  const { parse } = JSON;
  assert.deepEqual([parse.name, parse.length], ['parse', 2]);
  assert.match(`${parse}`, /native code/);
  assert.ok(vm.runInNewContext('JSON.parse.constructor === Function'));
  assert.deepEqual([Object.keys(JSON), Reflect.ownKeys(parse)], [[], ['length', 'name']]);
  assert.throws(() => new parse('0'), TypeError);
  assert.equal(parse({ toString: () => '1' }), 1);
  assert.throws(() => JSON.parse(''), { stack: /^.*\n {4}at JSON\.parse \(<anonymous>\)\n.*json_parse_test/ });
});
