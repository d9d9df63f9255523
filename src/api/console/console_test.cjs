const assert = require('node:assert');
const { Console } = require('node:console');
const { Writable } = require('node:stream');
const { runScript, test } = require('../../../tests/harness.cjs');

function printed(use) {
  let text = '';
  use(new Console({ stdout: { write: (chunk) => (text += chunk) }, ignoreErrors: false, colorMode: false }));
  return text;
}

const outputOf = (program, color = '0') => runScript(program, { env: { ...process.env, FORCE_COLOR: color } }).stdout;

test('groups indent every line', () => {
  const text = printed((out) => {
    out.group('g');
    out.log('a\nb');
    out.count();
    out.groupEnd();
    out.log('%s', 1, { c: 2 });
  });
  assert.strictEqual(text, 'g\n  a\n  b\n  default: 1\n1 { c: 2 }\n');
});

test('a table allows for wide characters', () => {
  const lines = printed((out) => out.table([{ a: '漢' }, 5])).split('\n');
  assert.deepStrictEqual(lines.slice(3, 5), ["│ 0       │ '漢' │        │", '│ 1       │      │ 5      │']);
});

test('a failing stream does not end the program', async () => {
  const broken = new Writable({ write: (_chunk, _encoding, done) => done(new Error('full')) });
  new Console(broken).log('lost');
  await new Promise((resolve) => broken.on('close', resolve));
  assert.strictEqual(broken.errored.message, 'full');
});

test('output moves to process.stdout once that exists', () => {
  const program = () => {
    console.log('direct', 1);
    const write = process.stdout.write.bind(process.stdout);
    process.stdout.write = (text) => write(text.toUpperCase());
    console.log('patched');
  };
  assert.strictEqual(outputOf(program), 'direct 1\nPATCHED\n');
});

test('a replaced process.stdout takes the output', () => {
  const program = () => {
    const write = (chunk, _encoding, done) => require('node:fs').write(1, `[${chunk}]`, done);
    Object.defineProperty(process, 'stdout', { value: new (require('node:stream').Writable)({ write }) });
    console.log('a');
  };
  assert.strictEqual(outputOf(program), '[a\n]');
});

test('numbers follow FORCE_COLOR and the default options', () => {
  assert.strictEqual(outputOf('console.log("n", 1)', '1'), 'n \x1b[33m1\x1b[39m\n');
  assert.strictEqual(
    outputOf('require("util").inspect.defaultOptions.numericSeparator = true; console.log(1000)'),
    '1_000\n',
  );
});
