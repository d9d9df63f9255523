const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { scrypt } = require('node:crypto');
const { once } = require('node:events');
const { setTimeout: sleep, setImmediate: nextTurn } = require('node:timers/promises');
const loop = require('rondo:loop');
const { test } = require('../../../tests/harness.cjs');
const { program } = require('../marked_program.cjs');

test("is the same module to require and import, and is not one of Node's", async () => {
  assert.equal((await import('rondo:loop')).phases, loop.phases);
  assert.ok(!require('node:module').builtinModules.includes('rondo:loop'));
  assert.throws(() => require('node:rondo:loop'), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
  assert.throws(() => require('rondo:nothing'), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
});

test('charges time to the phase that spent it, and to the delay', async () => {
  await sleep(1);
  const before = loop.phases();
  await nextTurn();
  for (const end = performance.now() + 30; performance.now() < end; );
  await sleep(20);
  const after = loop.phases();
  assert.ok(after.check - before.check >= 30);
  assert.ok(after.turns > before.turns && after.asleep > before.asleep);
  const { p50, p99, max } = loop.delay();
  assert.ok(p50 <= p99 && p99 <= max && max >= 30);
  loop.reset();
  assert.equal(loop.delay().count, 0);
});

test("shows a lane's depth and its jobs' waits", async () => {
  const jobs = Array.from({ length: 6 }, () => new Promise((done) => scrypt('a', 'b', 8, done)));
  const { running, waiting, threads } = loop.pool().compute;
  assert.ok(running + waiting > 0 && threads > 0);
  await Promise.all(jobs);
  while (loop.pool().compute.running > 0) await sleep(1);
  const { wait, run } = loop.pool().compute;
  assert.deepEqual([wait.count, run.count, loop.pool().lookup.run.count], [6, 6, 0]);
  assert.ok(wait.max > 0 && run.sum > 0);
});

test('lists the live handles, with their lines under --why-alive', () => {
  const { run, line } = program(`const timer = setInterval(() => {}, 9000); // made
    console.log(JSON.stringify(require('rondo:loop').handles()));
    clearInterval(timer);`);
  assert.deepEqual(JSON.parse(run().stdout), [{ type: 'interval', details: 'every 9000 ms' }]);
  assert.equal(JSON.parse(run('--why-alive').stdout)[0].site.line, line('made'));
});

test("the example serves Prometheus's format", async () => {
  const child = spawn(process.execPath, [`${__dirname}/../../../examples/prometheus.mjs`, '0']);
  try {
    const [url] = await once(child.stdout, 'data');
    const [response] = await once(require('node:http').get(`${url}`.trim(), { agent: false }), 'response');
    const text = (await response.toArray()).join('');
    assert.match(text, /^(# (HELP|TYPE) .+\n|rondo_\w+(\{(\w+="[^"]+",?)+\})? [\d.e-]+\n)+$/);
    assert.match(text, /rondo_loop_handles\{type="TCP server"\} 1\n/);
  } finally {
    child.kill();
  }
});
