// What a program wrote just before it ended arrives whole and in order, wherever its stdout leads.
const assert = require('node:assert');
const { readFileSync } = require('node:fs');
const { test, scratchDir } = require('../harness.cjs');
const { runUnder } = require('./limits.cjs');

function program() {
  const ending = process.argv[2];
  const line = (number) => `${number} ${'.'.repeat(200)}`;
  process.on('exit', () => console.log('exit'));
  console.log(line(0));
  setImmediate(() => {
    for (let number = 1; number < 100; number++) {
      if (number % 2 === 0) console.log(line(number));
      else process.stdout.write(`${line(number)}\n`);
    }
    if (ending === 'exit') process.exit();
    if (ending === 'throw') throw new Error('thrown');
    if (ending === 'reject') Promise.reject(new Error('rejected'));
    if (ending === 'signal') process.kill(process.pid, 'SIGTERM');
  });
}

for (const ending of ['return', 'exit', 'throw', 'reject', 'signal']) {
  test(`output before ending by ${ending}`, () => {
    const expected = Array.from({ length: 100 }, (_, number) => String(number));
    if (ending !== 'signal') expected.push('exit');
    const cwd = scratchDir();
    runUnder('exec >out', program, { args: [ending], cwd });
    for (const output of [readFileSync(`${cwd}/out`, 'utf8'), runUnder(':', program, { args: [ending] }).stdout]) {
      assert.deepStrictEqual(output.match(/^\w+/gm), expected);
    }
  });
}
