const assert = require('node:assert/strict');
const { execSync } = require('node:child_process');
const fs = require('node:fs');
const { test, runRuntime, scratchDir } = require('../../../tests/harness.cjs');

const race = `const fs = require('node:fs');
let saved = false;
fs.stat(__filename, () => {});
fs.writeFile(\`\${__dirname}/out\`, 'text', () => (saved = true));
setTimeout(() => console.log(saved ? 'saved' : 'lost'), 50);
`;

function explore(source, flags = [], options = {}) {
  const cwd = scratchDir({ 'my app.js': source });
  return { cwd, ...runRuntime(['--explore=6', ...flags, 'my app.js'], { cwd, ...options }) };
}

test('a race is counted, shown, shrunk, named and replayed', () => {
  const { status, stdout, cwd } = explore(race);
  assert.equal(status, 1);
  assert.match(stdout, /^6 runs, 2 outcomes$/m);
  assert.match(stdout, /^ {4}- saved\n {4}\+ lost$/m);
  assert.match(stdout, /to 1:\n {4}the writeFile at my app.js:4 (started|finished) after the timer at my app.js:5$/m);
  const commands = [...stdout.matchAll(/replay.*?: (.*)/g)].map(([, command]) => command);
  assert.deepEqual(
    commands.map((command) => execSync(command, { cwd, encoding: 'utf8' })),
    ['saved\n', 'lost\n', 'lost\n'],
  );
});

test('a race in a child is found and named', () => {
  const parent = `require('node:child_process').execSync("'${process.execPath}' child.js", { stdio: 'inherit' });`;
  const cwd = scratchDir({ 'parent.js': parent, 'child.js': race });
  assert.match(runRuntime(['--explore=6', 'parent.js'], { cwd }).stdout, /writeFile at child.js:4 .* at child.js:5/);
});

test('a stable program runs N times, one at a time if asked, and passes', () => {
  const source = `const fs = require('node:fs');
    fs.appendFileSync('log', '(');
    setImmediate(() => fs.appendFileSync('log', ')'));`;
  const { status, stdout, cwd } = explore(source, ['--explore-serial']);
  assert.deepEqual([status, stdout], [0, '6 runs, 1 outcome: exit 0\n']);
  assert.equal(fs.readFileSync(`${cwd}/log`, 'utf8'), '()'.repeat(6));
});

test('runs can be compared by exit status alone', () => {
  assert.equal(explore(race, ['--explore-exit-only']).status, 0);
  const { status, stdout } = explore(
    race.replace("'lost'", "assert.fail('not saved')").replace('assert', "require('assert')"),
    ['--explore-exit-only'],
  );
  assert.equal(status, 1);
  assert.match(stdout, /^outcome 2: \d of 6 runs, exit 1$/m);
  assert.match(stdout, /stderr: .*not saved/);
});

test('a hang is an outcome, whether it waits, polls or spins', () => {
  const unless = (hang) => race.replace("console.log(saved ? 'saved' : 'lost')", `saved || ${hang}`);
  const hangs = /^outcome 2: \d of \d runs, hang$/m;
  assert.match(explore(unless("require('net').createServer().listen(0, '127.0.0.1')"), ['--explore=3']).stdout, hangs);
  assert.match(explore('setInterval(() => {}, 10)', ['--explore=1']).stdout, /1 outcome: hang/);
  assert.match(explore('for (;;);', ['--explore=1', '--explore-timeout=100']).stdout, /1 outcome: hang/);
});

test('a difference that is not one of order is called so', () => {
  assert.match(explore('console.log(Math.random())', ['--explore=2']).stdout, /needs no delay/);
  assert.match(explore('console.log(process.pid)', ['--explore=2']).stdout, /something other than order varies/);
});

test('the shrunk schedule is traced', () => {
  const { cwd } = explore(race, ['--trace-loop=trace.json']);
  assert.match(JSON.stringify(JSON.parse(fs.readFileSync(`${cwd}/trace.json`, 'utf8'))), /my app.js:5/);
});

test('options from the environment and a program on standard input', () => {
  const env = { ...process.env, RONDO_OPTIONS: '--explore=2' };
  assert.equal(runRuntime([], { env, input: 'process.exitCode = 3' }).stdout, '2 runs, 1 outcome: exit 3\n');
});

test('a bad count is refused', () => {
  for (const count of ['0', 'many', '-1']) assert.equal(runRuntime([`--explore=${count}`, '-e', '1']).status, 9);
});
