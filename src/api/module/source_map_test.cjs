const assert = require('node:assert');
const { SourceMap } = require('node:module');
const { test, scratchDir, runRuntime, seededRandom } = require('../../../tests/harness.cjs');

function encode(number) {
  const digits = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
  let text = '';
  let rest = number < 0 ? -number * 2 + 1 : number * 2;
  for (; rest >= 32; rest >>>= 5) text += digits[32 + (rest & 31)];
  return text + digits[rest];
}

test('every encoded mapping is found again, from anywhere in its range', () => {
  const random = seededRandom(4);
  const below = (limit) => Math.floor(random() * limit);
  const expected = [];
  let [line, column] = [0, 0];
  const lines = Array.from({ length: 50 }, (_, generatedLine) =>
    Array.from({ length: below(5) }, (_, i) => {
      const [nextLine, nextColumn] = [below(100_000), below(300)];
      const segment = [i === 0 ? 0 : 10, 0, nextLine - line, nextColumn - column].map(encode).join('');
      [line, column] = [nextLine, nextColumn];
      expected.push([generatedLine, 10 * i, line, column]);
      return segment;
    }).join(),
  );
  const map = new SourceMap({ version: 3, sources: ['a.ts'], names: [], mappings: lines.join(';') });
  for (const [generatedLine, generatedColumn, ...original] of expected) {
    const { originalLine, originalColumn } = map.findEntry(generatedLine, generatedColumn + below(10));
    assert.deepStrictEqual([originalLine, originalColumn], original);
  }
});

test('sections, mappings out of order and mappings without a source are found', () => {
  const segment = (...numbers) => numbers.map(encode).join('');
  const first = {
    sources: ['a'],
    names: ['n'],
    mappings: [segment(9, 0, 1, 1, 0), segment(-9, 0, 1, 1), segment(20)].join(),
  };
  const second = { sources: ['b'], mappings: segment(1, 0, 7, 7) };
  const sections = [
    { offset: { line: 0, column: 0 }, map: first },
    { offset: { line: 3, column: 5 }, map: second },
  ];
  const map = new SourceMap({ version: 3, sections });
  const at = (line, column) => Object.values(map.findEntry(line, column));
  assert.deepStrictEqual(at(0, 8), [0, 0, 'a', 2, 2, undefined]);
  assert.deepStrictEqual(at(0, 9), [0, 9, 'a', 1, 1, 'n']);
  assert.deepStrictEqual(at(3, 5), [0, 20, undefined, undefined, undefined, undefined]);
  assert.deepStrictEqual([at(3, 6), at(-1, 0)], [[3, 6, 'b', 7, 7, undefined], []]);
});

test('--enable-source-maps gives stack traces their original places', () => {
  const cwd = scratchDir({
    'out.js': 'console.log(new Error().stack);\n//# sourceMappingURL=out.js.map',
    'out.js.map': JSON.stringify({
      version: 3,
      sources: ['in.ts'],
      names: [],
      mappings: [0, 0, 6, 2].map(encode).join(''),
    }),
  });
  assert.ok(runRuntime(['--enable-source-maps', 'out.js'], { cwd }).stdout.includes(`(${cwd}/in.ts:7:3)`));
  assert.ok(runRuntime(['out.js'], { cwd }).stdout.includes(`(${cwd}/out.js:1:13)`));
});

test('a mapped stack keeps the code in its heading', () => {
  const code = 'try { Buffer.alloc(-1); } catch (error) { console.log(error.stack); }';
  assert.match(runRuntime(['--enable-source-maps', '-e', code]).stdout, /^RangeError \[ERR_OUT_OF_RANGE\]: /);
});

test('an uncaught exception shows the original line, from the map or from its file', () => {
  const original = '// first\n\tfail();\n';
  const report = (name, code, fields, files) => {
    const map = { version: 3, sources: ['in.ts'], names: [], mappings: [0, 0, 1, 1].map(encode).join(''), ...fields };
    const cwd = scratchDir({ [name]: `${code}\n//# sourceMappingURL=map`, map: JSON.stringify(map), ...files });
    return runRuntime(['--enable-source-maps', name], { cwd }).stderr.replaceAll(cwd, '').split('\n\n')[0];
  };
  const expected = '/in.ts:2\n\tfail();\n\t^';
  for (const name of ['out.cjs', 'out.mjs']) {
    for (const code of ['throw new Error()', `${';'.repeat(5000)}throw new Error()`]) {
      assert.equal(report(name, code, { sourcesContent: [original] }), expected);
      assert.equal(report(name, code, {}, { 'in.ts': original }), expected);
    }
  }
  assert.equal(report('out.cjs', 'throw 1', { sourcesContent: [original] }), expected);
  for (const fields of [{}, { sourcesContent: ['too short'] }, { mappings: '' }]) {
    assert.equal(report('out.cjs', 'throw 1', fields), '/out.cjs:1\nthrow 1\n^');
  }
});

test('generated code that names itself is mapped, and a ban on generating code holds', () => {
  const program = () => {
    process.setSourceMapsEnabled(true);
    const map = btoa(JSON.stringify({ version: 3, sources: ['original.ts'], names: [], mappings: 'AASA' }));
    const comments = `//# ${'sourceURL'}=/made.js\n//# ${'sourceMappingURL'}=data:application/json;base64,${map}`;
    const vm = require('node:vm');
    const banned = vm.createContext({}, { codeGeneration: { strings: false } });
    for (const attempt of [
      () => Function(`return Error().stack\n${comments}`)(),
      () => vm.runInContext('eval("1")', banned),
    ]) {
      try {
        console.log(attempt().split('\n')[1].trim());
      } catch (error) {
        console.log(error.name);
      }
    }
  };
  const { runScript } = require('../../../tests/harness.cjs');
  assert.equal(runScript(program).stdout, 'at eval (/original.ts:10:1)\nEvalError\n');
  const flags = ['--disallow-code-generation-from-strings'];
  assert.equal(runScript(program, { flags }).stdout, 'EvalError\nEvalError\n');
});
