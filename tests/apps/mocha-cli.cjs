// mocha's CLI through process.execPath: CJS and ESM specs, serially and in forked workers.
const { spawnSync } = require('child_process'),
  fs = require('fs'),
  os = require('os'),
  path = require('path');
const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'specs-'));
fs.mkdirSync(path.join(dir, 'test'));
fs.writeFileSync(
  path.join(dir, 'test/ledger.cjs'),
  `const assert = require('assert');
describe('ledger', () => {
  let rows;
  beforeEach(() => { rows = [5, -2]; });
  it('balances', () => assert.strictEqual(rows[0] + rows[1], 3));
  it('spots a difference', () => assert.deepStrictEqual({ rows }, { rows: [5, 2] }));
  it('throws from a timer', (done) => { setTimeout(() => { throw new RangeError('overdrawn'); }, 1); });
  it('never finishes', function (done) { this.timeout(50); });
  it.skip('rounds');
});`,
);
fs.writeFileSync(
  path.join(dir, 'test/files.mjs'),
  `import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
const self = await readFile(new URL(import.meta.url), 'utf8');
describe('files', () => {
  it('reads itself', () => assert.match(self, /reads itself/));
  it('rejects when absent', () => assert.rejects(readFile('absent'), { code: 'ENOENT' }));
});`,
);
const bin = path.join(path.dirname(require.resolve('mocha/package.json')), require('mocha/package.json').bin.mocha);
for (const flags of [[], ['--parallel', '--jobs', '2'], ['--grep', 'files']]) {
  const run = spawnSync(process.execPath, [bin, '--reporter', 'json', ...flags], { cwd: dir, encoding: 'utf8' });
  const { stats, passes, failures } = JSON.parse(run.stdout);
  console.log(
    `mocha [${flags.join(' ')}] exit ${run.status}: ${stats.passes} passed, ${stats.failures} failed, ${stats.pending} pending`,
  );
  console.log(
    passes
      .map((t) => `  pass ${t.fullTitle}`)
      .concat(failures.map((t) => `  FAIL ${t.fullTitle}: ${t.err.code ?? t.err.message}`))
      .sort()
      .join('\n'),
  );
}
fs.rmSync(dir, { recursive: true });
