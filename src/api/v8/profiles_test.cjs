const assert = require('node:assert/strict');
const fs = require('node:fs');
const v8 = require('node:v8');
const { test, scratchDir, runScript } = require('../../../tests/harness.cjs');

globalThis.kept = new (class KeptForTheSnapshot {})();

test('a heap snapshot, as a stream or a file, holds a live object', async () => {
  const file = `${scratchDir()}/a.heapsnapshot`;
  assert.equal(v8.writeHeapSnapshot(file), file);
  for (const bytes of [fs.readFileSync(file), Buffer.concat(await v8.getHeapSnapshot().toArray())]) {
    const { snapshot, nodes, strings } = JSON.parse(bytes);
    assert.equal(nodes.length, snapshot.node_count * snapshot.meta.node_fields.length);
    assert.ok(strings.includes('KeptForTheSnapshot'));
  }
});

test('bad arguments are refused', () => {
  assert.throws(() => v8.writeHeapSnapshot(1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => v8.getHeapSnapshot(null), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => v8.writeHeapSnapshot(`${scratchDir()}/missing/a`), { code: 'ENOENT' });
});

test('startCpuProfile gives its profile once', () => {
  const handle = v8.startCpuProfile();
  assert.equal(JSON.parse(handle.stop()).nodes[0].callFrame.functionName, '(root)');
  assert.equal(handle.stop(), undefined);
});

test('a hundred CPU profiles may overlap', () => {
  const handles = Array.from({ length: 100 }, () => v8.startCpuProfile());
  assert.throws(() => v8.startCpuProfile(), { code: 'ERR_CPU_PROFILE_TOO_MANY' });
  for (const handle of handles) assert.ok(JSON.parse(handle.stop()).nodes.length > 0);
  assert.ok(JSON.parse(v8.startCpuProfile().stop()).nodes.length > 0);
});

test('snapshots are written as the heap runs out, and then the limit holds', () => {
  function program() {
    const { Worker } = require('node:worker_threads');
    const resourceLimits = { maxOldGenerationSizeMb: 8, maxYoungGenerationSizeMb: 1 };
    const fill = 'for (const kept = []; ; ) kept.push(new Array(20000).fill(0.5))';
    new Worker(fill, { eval: true, resourceLimits }).on('error', (error) => console.log(error.code));
  }
  const cwd = scratchDir();
  const { stdout } = runScript(program, { cwd, flags: ['--heapsnapshot-near-heap-limit=2'] });
  assert.equal(stdout, 'ERR_WORKER_OUT_OF_MEMORY\n');
  const names = fs.readdirSync(cwd).sort();
  assert.match(names.join(' '), /^Heap\.\d{8}\.\d{6}\.\d+\.1\.001\.heapsnapshot \S+\.002\.heapsnapshot$/);
  assert.ok(JSON.parse(fs.readFileSync(`${cwd}/${names[0]}`)).nodes.length > 0);
});

test('a GCProfiler reports the collections that queryObjects makes before it counts', () => {
  class Kept {}
  const kept = [new Kept(), Object.create(new Kept())];
  new Kept();
  const profiler = new v8.GCProfiler();
  profiler.start();
  assert.equal(v8.queryObjects(Kept), kept.length + 1);
  const { beforeGC, cost, afterGC } = profiler.stop().statistics.find(({ gcType }) => gcType === 'MarkSweepCompact');
  assert.ok(cost > 0 && beforeGC.heapStatistics.usedHeapSize > 0 && afterGC.heapSpaceStatistics[1].spaceSize >= 0);
  assert.equal(profiler.stop(), undefined);
  assert.deepEqual(v8.queryObjects(globalThis.kept.constructor, { format: 'summary' }), ['KeptForTheSnapshot {}']);
  assert.equal(v8.takeCoverage(), undefined);
});
