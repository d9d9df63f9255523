const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, runRuntime } = require('../../../tests/harness.cjs');
const { program } = require('../marked_program.cjs');

const everyKind = `const crypto = require('crypto');
process.nextTick(() => {}); // tick
Promise.resolve().then(() => {}); // then
queueMicrotask(() => {}); // microtask
crypto.scrypt('a', 'b', 8, () => { // job
  setTimeout(() => console.log('late'), 30); // timer
  setImmediate(() => {}); // immediate
});`;

const eventsOf = (dir, name = 'trace.json') => JSON.parse(fs.readFileSync(`${dir}/${name}`, 'utf8')).traceEvents;

test('tells each callback in order, with its line and its output', () => {
  const { run, line } = program(everyKind);
  const { stdout, stderr } = run('--trace-loop');
  assert.equal(stdout, 'late\n');
  const at = (mark) => `main.cjs:${line(mark)}`;
  const inOrder = [
    '^main script +[\\d.]+ .s',
    `tick .* ${at('tick')}`,
    `2 microtasks .* ${at('then')}; queueMicrotask at ${at('microtask')}`,
    'turn \\d, at',
    `compute job .* crypto.scrypt at ${at('job')} \\(thread 1, waited`,
    `I/O .* crypto.scrypt at ${at('job')}\n  check\n    immediate .* setImmediate at ${at('immediate')}`,
    `  timers\n    timer 30 ms .* setTimeout at ${at('timer')}\n> late\n +took`,
  ];
  assert.match(stderr, RegExp(inOrder.join('[^]*')));
  assert.match(stderr, /poll\n +asleep/);
});

test("writes Chrome's format, with arrows from the script through the pool to the timer", () => {
  const { run, dir, line } = program(everyKind);
  run('--trace-loop=trace.json');
  const events = eventsOf(dir);
  const slices = events.filter(({ cat }) => cat === 'callback' || cat === 'job');
  const holds = (slice, { tid, ts }) => slice.tid === tid && slice.ts <= ts && ts <= slice.ts + slice.dur;
  const chain = [slices.find(({ args }) => args.line === line('timer'))];
  for (;;) {
    const head = events.find((event) => event.ph === 'f' && holds(chain.at(-1), event));
    if (head === undefined) break;
    const tail = events.find(({ ph, id }) => ph === 's' && id === head.id);
    chain.push(slices.find((slice) => holds(slice, tail)));
  }
  const titles = chain.map(({ name }) => name.split(':')[0]);
  assert.deepEqual(titles, ['timer 30 ms', 'I/O', 'compute job', 'main script']);
  assert.ok(events.some(({ ph, args }) => ph === 'M' && args.name === 'compute pool 1'));
});

test('the file is whole however the run ends', async () => {
  const endings = [
    ['throw new Error("x")', { status: 1 }],
    ['process.exit(3)', { status: 3 }],
    ['setInterval(() => {}, 9000)', { signal: 'SIGINT' }],
    ['for (;;);', { signal: 'SIGINT' }],
    ['require("fs").readFileSync(0)', { signal: 'SIGINT' }],
  ];
  for (const [ending, expected] of endings) {
    const { interrupt, dir } = program(`setImmediate(() => { console.log('last'); ${ending} });`);
    const { status, signal } = await interrupt(['--trace-loop=trace.json'], expected.signal ? /last/ : /never/);
    assert.deepEqual({ status, signal }, { status: null, signal: null, ...expected }, ending);
    assert.ok(
      eventsOf(dir).some(({ name }) => name.startsWith('immediate')),
      ending,
    );
    assert.ok(
      eventsOf(dir).some(({ args }) => args?.text === 'last\n'),
      ending,
    );
  }
});

test('keeps the newest events of a long run, and counts the rest', () => {
  const { run, dir } = program(
    'let left = 260_000; (function again() { left-- ? queueMicrotask(again) : console.log("end"); })();',
  );
  assert.match(
    run('--trace-loop=trace.html').stderr,
    /wrote 250000 events to trace.html, and dropped the 1\d{4} before/,
  );
  assert.ok(fs.readFileSync(`${dir}/trace.html`, 'utf8').includes('"end\\u000a"'));
});

test("a forked child does not overwrite its parent's file", () => {
  const { run, dir } = program(
    `if (process.send) process.disconnect(); else console.log(require('child_process').fork(__filename).pid);`,
  );
  const pid = run('--trace-loop=trace.json').stdout.trim();
  assert.notEqual(eventsOf(dir)[0].pid, Number(pid));
  assert.equal(eventsOf(dir, `trace.${pid}.json`)[0].pid, Number(pid));
});

test('names a module whose path has a space and an accent', () => {
  const { stderr } = program('\ufeffsetImmediate(() => {});\r\n', 'mon café.mjs').run('--trace-loop');
  assert.match(stderr, /setImmediate at mon café.mjs:1\n/);
});

test('refuses a file that it cannot write before the program runs', () => {
  for (const flag of ['--trace-loop=trace.txt', '--trace-loop=missing/trace.json']) {
    const { status, stdout } = program('console.log(1)').run(flag);
    assert.deepEqual([status, stdout], [9, '']);
  }
});

test('is accepted in RONDO_OPTIONS', () => {
  const { stderr } = runRuntime(['-e', '0'], { env: { ...process.env, RONDO_OPTIONS: '--trace-loop' } });
  assert.match(stderr, /^main script/);
});
