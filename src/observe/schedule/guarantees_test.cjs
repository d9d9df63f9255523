// Random programs, each under its own seeds, are held to every order that Node guarantees.
// A longer run: rondo src/observe/schedule/guarantees_test.cjs PROGRAMS
const assert = require('node:assert/strict');
const { test, runRuntime, scratchDir } = require('../../../tests/harness.cjs');

const programs = Number(process.argv[2] ?? 12);
const folder = scratchDir();

function callbacksOf(program, ...flags) {
  const { status, stdout, stderr } = runRuntime([...flags, `${__dirname}/random_program.cjs`, program, folder]);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

const ordered = (numbers) => numbers.every((number, index) => index === 0 || numbers[index - 1] < number);

/** `ran` is every callback in the order in which it ran; an id counts up in the order in which they were queued. */
function checkGuarantees({ ran, queued }, where) {
  const holds = (truth, rule) => assert.ok(truth, `${where}: ${rule}`);
  holds(ran.length === queued && new Set(ran.map(({ id }) => id)).size === queued, 'each callback runs once');
  const inline = ({ kind }) => kind === 'tick' || kind === 'microtask';

  // Ticks, microtasks, immediates, the timers of each duration and the messages of each stream are queues.
  for (const [queue, callbacks] of Map.groupBy(ran, ({ queue }) => queue)) {
    holds(queue === undefined || ordered(callbacks.map(({ id }) => id)), `${queue} keeps its order`);
  }
  for (const [place, callback] of ran.entries()) {
    if (callback.kind === 'timer') holds(callback.waitedMs >= callback.ms, 'no timer is early');
    const effects = ran.filter(({ cause }) => cause === callback.id);
    const placesOf = (kind) => effects.filter((effect) => effect.kind === kind).map((effect) => ran.indexOf(effect));
    const precedes = (first, second) => Math.max(...placesOf(first)) < Math.min(...placesOf(second));
    const lastInline = Math.max(place, ...placesOf('tick'), ...placesOf('microtask'));
    const sameChunk = ({ kind, queue }) => kind === 'message' && queue === callback.queue;
    if (!inline(callback)) {
      const between = ran.slice(place + 1, lastInline);
      holds(
        between.every((other) => inline(other) || sameChunk(other)),
        'ticks and microtasks run before the next callback',
      );
      holds(precedes('tick', 'microtask'), 'ticks precede microtasks');
    }
    if (['file', 'hash', 'message'].includes(callback.kind)) {
      holds(precedes('immediate', 'timer'), 'after I/O, immediates precede timers');
    }
  }
}

test('seeds change the order, keep the guarantees, and replay', () => {
  let reordered = 0;
  for (let program = 1; program <= programs; program++) {
    const [usual, seeded, replayed] = [0, program, program].map((seed) => callbacksOf(program, `--schedule=${seed}`));
    checkGuarantees(usual, `program ${program}, seed 0`);
    checkGuarantees(seeded, `program ${program}, seed ${program}`);
    const order = ({ ran }) => ran.map(({ path }) => path).join();
    assert.equal(order(replayed), order(seeded), `program ${program} replays`);
    if (order(seeded) !== order(usual)) reordered++;
  }
  assert.ok(reordered > programs / 2, `only ${reordered} were reordered`);
});

test('virtual time keeps the guarantees', () => {
  for (let program = 1; program <= programs / 4; program++) {
    checkGuarantees(callbacksOf(program, '--virtual-time'), `program ${program}`);
  }
});
