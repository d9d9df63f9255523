const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('../../../tests/harness.cjs');
const { program } = require('../marked_program.cjs');

function assertProfiles(file, name) {
  const { nodes, samples, timeDeltas } = JSON.parse(fs.readFileSync(file, 'utf8'));
  assert.match(nodes.find(({ callFrame }) => callFrame.functionName === name).callFrame.url, /^file:.*main\.cjs$/);
  assert.equal(samples.length, timeDeltas.length);
  assert.ok(new Set(samples).isSubsetOf(new Set(nodes.map(({ id }) => id))));
}

const hot =
  'function hot(ms) { for (const end = Date.now() + ms; Date.now() < end; ) /"\\\\d+x/.test("\\"1".repeat(99)); }';

test("writes a profile under Node's name for it", () => {
  const { run, dir } = program(`${hot} hot(100); process.exit(2);`);
  assert.equal(run('--cpu-prof', '--cpu-prof-dir=a/b', '--cpu-prof-interval=200').status, 2);
  const [name] = fs.readdirSync(`${dir}/a/b`);
  assert.match(name, /^CPU\.\d{8}\.\d{6}\.\d+\.0\.001\.cpuprofile$/);
  assertProfiles(`${dir}/a/b/${name}`, 'hot');
});

test('saves the profile of an endless loop on Ctrl-C', async () => {
  const { interrupt, dir } = program(`${hot} hot(100); console.log('ready'); hot(Infinity);`);
  assert.equal((await interrupt(['--cpu-prof', '--cpu-prof-name=x.cpuprofile'], /ready/)).signal, 'SIGINT');
  assertProfiles(`${dir}/x.cpuprofile`, 'hot');
});

test('writes a heap profile, and a snapshot on a signal, into the diagnostic folder', () => {
  const { run, dir } = program(`
    function hoard() { globalThis.kept = Array.from({ length: 20000 }, (_, index) => ({ index })); }
    hoard();
    const waiting = setInterval(() => {}, 1000);
    process.on('SIGUSR2', () => clearInterval(waiting)).kill(process.pid, 'SIGUSR2');`);
  const flags = ['--heap-prof', '--heap-prof-interval=1024', '--heapsnapshot-signal=SIGUSR2', '--diagnostic-dir=out'];
  assert.equal(run(...flags).status, 0);
  const [profile, snapshot] = fs.readdirSync(`${dir}/out`).map((name) => fs.readFileSync(`${dir}/out/${name}`, 'utf8'));
  assert.match(JSON.stringify(JSON.parse(profile).head), /"functionName":"hoard"/);
  assert.ok(JSON.parse(snapshot).strings.includes('kept'));
});
