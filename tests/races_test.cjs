// A few seeds for each example. examples/races/measure.js makes the full measurement.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, runRuntime } = require('./harness.cjs');

const cwd = `${__dirname}/../examples/races`;

function outcomeOf(program, seed) {
  const { status, stdout } = runRuntime([`--schedule=${seed}`, program], { cwd });
  return `exit ${status}\n${stdout}`;
}

for (const name of fs.readdirSync(`${cwd}/racy`)) {
  test(`a seed exposes ${name}, and does so again`, () => {
    const usual = outcomeOf(`racy/${name}`, 0);
    assert.match(usual, /^exit 0\n./);
    for (let seed = 1; seed < 50; seed++) {
      const outcome = outcomeOf(`racy/${name}`, seed);
      if (outcome !== usual) return assert.equal(outcomeOf(`racy/${name}`, seed), outcome);
    }
    assert.fail('no seed did');
  });
}

for (const name of fs.readdirSync(`${cwd}/correct`)) {
  test(`${name} has one outcome`, () => {
    assert.equal(runRuntime(['--explore=5', `correct/${name}`], { cwd }).stdout, '5 runs, 1 outcome: exit 0\n');
  });
}
