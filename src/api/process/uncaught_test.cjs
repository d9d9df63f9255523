const assert = require('node:assert/strict');
const { test, runScript } = require('../../../tests/harness.cjs');

test('the report shows the line, a caret and the stack, wherever it was thrown', () => {
  for (const schedule of ['setTimeout', 'setImmediate', 'process.nextTick', 'queueMicrotask']) {
    const { status, stderr } = runScript(`${schedule}(function faulty() {\n  throw new RangeError('oops');\n});`);
    assert.equal(status, 1);
    assert.match(stderr, /main\.cjs:2\n {2}throw new RangeError\('oops'\);\n +\^\n\nRangeError: oops\n {4}at .*faulty/);
  }
});

test("an error from the library points at the program's call", () => {
  const { stderr } = runScript('// first line\nprocess.chdir(5);');
  assert.match(stderr, /main\.cjs:2\nprocess\.chdir\(5\);\n {8}\^\n\nTypeError \[ERR_INVALID_ARG_TYPE\]/);
});

test("an 'error' event that nothing hears says where it was emitted", () => {
  const { stderr } = runScript("const error = new Error('x');\nprocess.emit('error', error);");
  assert.match(stderr, /\nEmitted 'error' event on process instance at:\n {4}at .*main\.cjs:2/);
});

test("an 'error' event from the system, which has no frames, names its emitter too", () => {
  const { stderr } = runScript("require('node:fs').createReadStream(__filename + '.missing');");
  assert.match(
    stderr,
    /^Error: ENOENT.*\nEmitted 'error' event on ReadStream instance at:(\n {4}at .*)+ \{\n {2}errno/,
  );
});

test('a value that throws at every touch is still reported', () => {
  const { status, stderr } = runScript('const { proxy, revoke } = Proxy.revocable({}, {}); revoke(); throw proxy;');
  assert.equal(status, 1);
  assert.match(stderr, /throw proxy;/);
});

test('exit codes', () => {
  for (const [program, status] of [
    ['process.exitCode = "3"', 3],
    ['process.exitCode = 3; throw 1', 1],
    ['process.on("exit", () => { process.exitCode = 5; }); throw 1', 5],
    ['process.on("uncaughtException", () => { throw 2; }); throw 1', 7],
    ['process.on("uncaughtException", () => {}); throw 1', 0],
    ['Promise.reject(1)', 1],
    ['const late = Promise.reject(1); process.nextTick(() => late.catch(() => {}))', 0],
    ['(function deep() { deep(); })()', 1],
  ]) {
    assert.equal(runScript(program).status, status, program);
  }
});

test('the loop goes on, in order, after exceptions that a listener takes', () => {
  const { stdout } = runScript(() => {
    process.on('uncaughtException', (word, origin) => console.log(word.message, origin));
    const raise = (word) => {
      throw new Error(word);
    };
    for (const word of ['tick 1', 'tick 2']) process.nextTick(raise, word);
    Promise.reject(new Error('rejection'));
    setImmediate(() => {
      for (const word of ['timer 1', 'timer 2']) setTimeout(raise, 5, word);
      raise('immediate 1');
    });
    setImmediate(raise, 'immediate 2');
  });
  const words = ['tick 1', 'tick 2', 'rejection', 'immediate 1', 'immediate 2', 'timer 1', 'timer 2'];
  const origin = (word) => (word === 'rejection' ? 'unhandledRejection' : 'uncaughtException');
  assert.equal(stdout, words.map((word) => `${word} ${origin(word)}\n`).join(''));
});
