// Each program in cases/ must print what Node prints for it, which the .out file beside it holds.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, runRuntime } = require('./harness.cjs');

const cwd = `${__dirname}/cases`;

for (const program of fs.globSync('*.{cjs,mjs}', { cwd }).sort()) {
  test(program, () => {
    const { status, stdout, stderr } = runRuntime([program], { cwd, timeout: 30_000 });
    assert.equal(stdout, fs.readFileSync(`${cwd}/${program.replace(/\.[cm]js$/, '.out')}`, 'utf8'), stderr);
    assert.equal(status, 0, stderr);
  });
}
