const assert = require('node:assert');
const domain = require('node:domain');
const { EventEmitter, once } = require('node:events');
const { test, runScript } = require('../../../tests/harness.cjs');

test('an exception in a later callback goes to the domain in which that was made', async () => {
  const d = domain.create();
  const failed = once(d, 'error');
  d.run(() => setTimeout(() => require('node:fs').stat('.', () => assert.fail('late'))));
  assert.ok(!process.domain);
  const [error] = await failed;
  assert.deepStrictEqual([error.message, error.domain, error.domainThrown], ['late', d, true]);
});

test('an error event with no listener goes to the domain of the emitter', () => {
  const d = domain.create();
  const seen = [];
  d.on('error', (error) => seen.push(error));
  const emitter = d.run(() => new EventEmitter());
  emitter.on('ping', () => seen.push(process.domain)).emit('ping');
  emitter.emit('error', new Error('a'));
  d.intercept(assert.fail)(new Error('b'));
  assert.deepStrictEqual([seen[0], seen[1].domainEmitter, seen[2].message], [d, emitter, 'b']);
});

test('what a listener throws goes to the next domain out, and from the last ends the process', () => {
  const { stdout, status } = runScript(() => {
    const [outer, inner] = [1, 2].map(require('node:domain').create);
    for (const [name, d] of Object.entries({ outer, inner })) {
      d.on('error', (error) => {
        console.log(name, error.message);
        throw new Error(name);
      });
    }
    outer.run(() => inner.run(() => JSON.parse('1').a.b()));
  });
  assert.match(stdout, /^inner Cannot read.*\nouter inner\n$/);
  assert.strictEqual(status, 7);
});
