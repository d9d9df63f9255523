const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, runRuntime, runScript, scratchDir } = require('../../../tests/harness.cjs');

/** The files that the program leaves in its folder, by name. */
function filesLeftBy(program, ...flags) {
  const cwd = scratchDir();
  runScript(program, { flags: [...flags, `--diagnostic-dir=${cwd}`] });
  return fs.readdirSync(cwd).map((name) => [name, JSON.parse(fs.readFileSync(`${cwd}/${name}`))]);
}

test('a report has the error, the heap and the limits, and leaves out what is excluded', () => {
  const report = process.report.getReport(Object.assign(new RangeError('far'), { code: 7 }));
  assert.equal(report.javascriptStack.message, 'RangeError: far');
  assert.deepEqual(report.javascriptStack.errorProperties, { code: '7' });
  assert.ok(report.javascriptHeap.heapSpaces.old_space.used > 0 && report.userLimits.open_files.soft > 2);
  assert.equal(report.environmentVariables.PATH, process.env.PATH);
  process.report.excludeEnv = process.report.excludeNetwork = true;
  const { header, environmentVariables } = process.report.getReport();
  assert.ok(!('networkInterfaces' in header) && environmentVariables === undefined);
  assert.throws(() => (process.report.signal = 'SIGNONE'), { code: 'ERR_UNKNOWN_SIGNAL' });
});

test('a report leaves out what cannot be read', () => {
  const program = () => {
    require('node:fs').rmdirSync(process.cwd());
    process.chdir('.');
    const { header, javascriptStack } = process.report.getReport({ bare: Object.create(null), code: 7 });
    console.log(header.cwd, javascriptStack.errorProperties);
  };
  const { stdout } = runRuntime(['-e', `(${program})()`], { cwd: scratchDir() });
  assert.equal(stdout, "undefined { code: '7' }\n");
});

test('a report is written on request, for an exception, for a full heap and on a signal', () => {
  const triggers = (...args) => filesLeftBy(...args).map(([, { header }]) => header.trigger);
  assert.deepEqual(triggers('process.report.writeReport()'), ['API']);
  assert.deepEqual(triggers('throw 1', '--report-uncaught-exception'), ['Exception']);
  const exhausting = ['for (const kept = []; ; ) kept.push({})', '--max-old-space-size=16', '--report-on-fatalerror'];
  const [[, { header, javascriptHeap }]] = filesLeftBy(...exhausting);
  assert.ok(header.trigger === 'OOMError' && Date.parse(header.dumpEventTime) > 0 && javascriptHeap.usedMemory > 8e6);
  const signalled = 'const t = setInterval(Date, 99); process.on("SIGHUP", () => t.close()).kill(process.pid, 1)';
  assert.deepEqual(triggers(signalled, '--report-on-signal', '--report-signal=SIGHUP'), ['Signal']);
  assert.equal(runScript('console.log(process.report.writeReport("/missing/r"))').stdout, '\n');
});

test('--disable-proto holds in contexts and workers', () => {
  const program = () => {
    const probe = '(() => { try { return typeof ({}).__proto__ } catch (error) { return error.code } })()';
    const vm = require('node:vm');
    console.log(vm.runInThisContext(probe), vm.runInNewContext(probe));
    new (require('node:worker_threads').Worker)(`console.log(${probe})`, { eval: true });
  };
  for (const [mode, seen] of Object.entries({ delete: 'undefined', throw: 'ERR_PROTO_ACCESS' })) {
    assert.equal(runScript(program, { flags: [`--disable-proto=${mode}`] }).stdout, `${seen} ${seen}\n${seen}\n`);
  }
});

test('added capture callbacks are asked newest first, until one takes the error', () => {
  const program = `for (const n of [1, 2, 3]) process.addUncaughtExceptionCaptureCallback((e) => !console.log(n) && n === e);
    setImmediate(() => { throw 4 }); throw 2`;
  const { stdout, status } = runScript(program);
  assert.deepEqual([stdout.replaceAll('\n', ''), status], ['32321', 1]);
});
