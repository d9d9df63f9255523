// Declares a test for each program in a folder: it must print what Node prints, which the .out file beside it holds.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, runRuntime } = require('./harness.cjs');

function testProgramsIn(cwd) {
  for (const program of fs.globSync('*.{cjs,mjs}', { cwd }).sort()) {
    test(program, () => {
      const { status, stdout, stderr } = runRuntime([program], { cwd, timeout: 30_000 });
      assert.equal(stdout, fs.readFileSync(`${cwd}/${program.replace(/\.[cm]js$/, '.out')}`, 'utf8'), stderr);
      assert.equal(status, 0, stderr);
    });
  }
}

module.exports = testProgramsIn;
if (require.main === module) testProgramsIn(process.argv[2]);
