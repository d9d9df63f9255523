const assert = require('node:assert');
const { format, inspect } = require('node:util');
const { crc32 } = require('node:zlib');
const { test } = require('../../../tests/harness.cjs');
const { randomValues } = require('./random_values.cjs');

// Each checksum is of what Node 26 prints for the same seeded values. To see a difference, print them under both.
const printedByNode = [
  [{}, 3082671292],
  [{ depth: null }, 3082671292],
  [{ colors: true }, 761291916],
  [{ compact: true }, 2001563368],
  [{ compact: false }, 349423846],
  [{ compact: 1, breakLength: 40 }, 2549553245],
  [{ showHidden: true }, 3691542288],
  [{ sorted: true, depth: 4 }, 2969857623],
  [{ maxArrayLength: 7, maxStringLength: 9 }, 2359739794],
  [{ breakLength: Infinity, numericSeparator: true, showProxy: true }, 3077144892],
];

test('seeded values print as they do on Node', () => {
  const checksums = printedByNode.map(([options]) => {
    const value = randomValues(7);
    return [options, crc32(Array.from({ length: 200 }, () => inspect(value(3), options)).join('\n'))];
  });
  assert.deepStrictEqual(checksums, printedByNode);
});

test('no getter or proxy trap runs', () => {
  const refuse = () => assert.fail('ran');
  const list = Object.defineProperty([0], 0, { get: refuse });
  const proxy = new Proxy({ a: 1 }, { get: refuse, ownKeys: refuse, getPrototypeOf: refuse });
  assert.strictEqual(inspect([list, proxy]), '[ [ [Getter] ], Proxy({ a: 1 }) ]');
});

test('a vast sparse array prints at once', () => {
  const sparse = [];
  sparse[2 ** 32 - 2] = 1;
  assert.strictEqual(inspect(sparse), '[ <4294967294 empty items>, 1 ]');
});

test('nesting deeper than the stack is cut short', () => {
  let nested = {};
  for (let i = 0; i < 100_000; i++) nested = { nested };
  assert.match(inspect(nested, { depth: null }), /Inspection interrupted prematurely/);
});

test('an error is named for its class, and shares frames with its cause', () => {
  class ParseError extends Error {}
  const frames = [1, 2, 3, 4].map((line) => `\n    at f (/a.js:${line}:1)`).join('');
  const cause = Object.assign(new Error('inner'), { stack: `Error: inner${frames}` });
  const text = inspect(Object.assign(new ParseError('outer', { cause }), { stack: `Error: outer${frames}` }));
  assert.match(
    text,
    /^ParseError: outer\n.*\n {4}\.\.\. 2 lines matching cause stack trace \.\.\.\n.* {\n {2}\[cause\]: Error: inner/,
  );
});

test('a custom inspector gets the remaining depth and its lines are indented', () => {
  assert.strictEqual(inspect({ a: { [inspect.custom]: (depth) => `${depth}\nnext` } }), '{\n  a: 1\n  next\n}');
});

test('a class is told from a method that is named like one', () => {
  const sources = [
    'class /* ( */ A {}',
    'class // (\n{}',
    'class{}',
    '({ class /* a */ () {} }).class',
    '({ classify() {} }).classify',
  ];
  const shown = sources.map((source) => inspect(require('node:vm').runInThisContext(`(${source})`)));
  assert.deepStrictEqual(shown, [
    '[class A]',
    '[class (anonymous)]',
    '[class (anonymous)]',
    '[Function: class]',
    '[Function: classify]',
  ]);
});

test('format fills directives and appends the rest', () => {
  assert.strictEqual(
    format('%s|%d|%i|%f|%j|%c%%|%x', 'a', '0x10', 2.5, '1.5x', [1], 'css', -0),
    'a|16|2|1.5|[1]|%|%x -0',
  );
  assert.strictEqual(format('%s %s %s', { toString: () => 'own' }, { a: { b: 1 } }), 'own { a: [Object] } %s');
});

test('a class in a namespace is named by its tag, and a Blob past the depth as any object is', () => {
  assert.equal(inspect(new WebAssembly.Memory({ initial: 0 })), 'WebAssembly.Memory {}');
  assert.equal(inspect(new (class Mine extends Intl.Collator {})()), 'Mine [Intl.Collator] {}');
  assert.equal(inspect([new Blob([]), new TextDecoder()], { depth: 0 }), '[ [Blob], [TextDecoder] ]');
});
