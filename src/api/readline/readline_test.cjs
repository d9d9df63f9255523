const assert = require('node:assert');
const { once } = require('node:events');
const readline = require('node:readline');
const { PassThrough, Readable } = require('node:stream');
const { test, seededRandom } = require('../../../tests/harness.cjs');

process.env.TERM = 'xterm';

function terminal(options, { createInterface } = readline) {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
  const rl = createInterface({ input, output, terminal: true, ...options });
  const type = (...keys) => {
    for (const key of keys) input.emit('data', key);
    return rl.line;
  };
  return { rl, type, output };
}

test('lines do not depend on where the chunks are cut', async () => {
  const random = seededRandom(4);
  const pieces = ['a', 'é', '😀', '\n', '\r', '\r\n', '\u2028', 'word '];
  for (let round = 0; round < 100; round++) {
    const text = `${Array.from({ length: 30 }, () => pieces[Math.floor(random() * pieces.length)]).join('')}end`;
    const bytes = Buffer.from(text);
    const chunks = [];
    for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
      chunks.push(bytes.subarray(at, at + 1 + Math.floor(random() * 6)));
    }
    const rl = readline.createInterface({ input: Readable.from(chunks), crlfDelay: Number.POSITIVE_INFINITY });
    const heard = [];
    if (round % 2) rl.on('line', (line) => heard.push(line));
    const expected = text.split(/\r\n|[\r\n\u2028]/);
    assert.deepStrictEqual(await Array.fromAsync(rl), expected);
    assert.deepStrictEqual(heard, round % 2 ? expected : []);
  }
});

test('a slow loop pauses the input', async () => {
  let chunks = 0;
  const input = new Readable({ highWaterMark: 1, read: () => input.push(chunks++ < 100 ? 'x\n'.repeat(2000) : null) });
  const lines = readline.createInterface({ input })[Symbol.asyncIterator]();
  await lines.next();
  await new Promise(setImmediate);
  assert.ok(chunks < 5);
  assert.strictEqual((await Array.fromAsync(lines)).length, 199_999);
});

test('keys edit the line', () => {
  const { type } = terminal();
  assert.strictEqual(type('one two 😀', '\x7f'), 'one two ');
  assert.strictEqual(type('\x17', '\x01', '\x1b[3~', 'O'), 'One ');
  assert.strictEqual(type('\x0b', '\x01', '\x19'), 'ne O');
  assert.strictEqual(type('\x1f'), 'O');
});

test('the arrows search the history by prefix', () => {
  const { rl, type } = terminal({ historySize: 3 });
  type('old\r', 'git add\r', 'ls\r', 'git push\r');
  assert.deepStrictEqual(rl.history, ['git push', 'ls', 'git add']);
  assert.strictEqual(type('g', '\x1b[A', '\x1b[A'), 'git add');
  assert.strictEqual(type('\x1b[B', '\x1b[B'), 'g');
});

test('tab completes, and then lists', () => {
  const { type, output } = terminal({ completer: (line) => [['print', 'printf'], line] });
  assert.strictEqual(type('p', '\t'), 'print');
  type('\t');
  assert.match(output.read(), /print\r\nprintf/);
});

test('_writeToOutput can hide a password', async () => {
  const { rl, type, output } = terminal();
  const answer = new Promise((resolve) => rl.question('Password: ', resolve));
  rl._writeToOutput = () => {};
  type('secret', '\r');
  assert.strictEqual(await answer, 'secret');
  assert.doesNotMatch(output.read(), /secret/);
});

test('a promised question is rejected by its signal and by Ctrl+C', async () => {
  const { rl, type } = terminal({}, readline.promises);
  const controller = new AbortController();
  const aborted = rl.question('? ', { signal: controller.signal });
  controller.abort();
  await assert.rejects(aborted, { name: 'AbortError' });
  const interrupted = rl.question('? ');
  type('\x03');
  await assert.rejects(interrupted, { message: 'Aborted with Ctrl+C' });
  await assert.rejects(rl.question('? '), { code: 'ERR_USE_AFTER_CLOSE' });
});

test('a key sequence may arrive in pieces', async () => {
  const input = new PassThrough();
  readline.emitKeypressEvents(input);
  const pressed = once(input, 'keypress');
  for (const piece of ['\x1b', '[1;', '5C']) input.write(piece);
  const [, { name, ctrl, shift }] = await pressed;
  assert.deepStrictEqual({ name, ctrl, shift }, { name: 'right', ctrl: true, shift: false });
});
