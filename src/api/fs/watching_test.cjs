const assert = require('node:assert');
const fs = require('node:fs');
const { test, scratchDir } = require('../../../tests/harness.cjs');

function eventFor(watcher, wanted) {
  return new Promise((resolve) => watcher.on('change', (type, name) => name === wanted && resolve(type)));
}

test('watch reports a new file, but not an ignored one', async () => {
  const dir = scratchDir();
  const names = [];
  const watcher = fs.watch(dir, { ignore: '*.log' }, (_type, name) => names.push(name));
  fs.writeFileSync(`${dir}/a.log`, '');
  fs.writeFileSync(`${dir}/é.txt`, '');
  assert.strictEqual(await eventFor(watcher, 'é.txt'), 'rename');
  watcher.close();
  assert.deepStrictEqual(names, ['é.txt']);
});

test('a recursive watch follows new and renamed directories', async () => {
  const dir = scratchDir();
  const watcher = fs.watch(dir, { recursive: true });
  fs.mkdirSync(`${dir}/a/b`, { recursive: true });
  fs.writeFileSync(`${dir}/a/b/early`, '');
  await eventFor(watcher, 'a/b/early');
  fs.renameSync(`${dir}/a`, `${dir}/c`);
  await eventFor(watcher, 'c');
  fs.writeFileSync(`${dir}/c/b/late`, '');
  assert.strictEqual(await eventFor(watcher, 'c/b/late'), 'rename');
  watcher.close();
});

test('events on a watched directory itself are not taken for an entry, and its removal is reported', async () => {
  const dir = `${scratchDir()}/root`;
  fs.mkdirSync(dir);
  const names = [];
  const plain = fs.watch(dir);
  const recursive = fs.watch(dir, { recursive: true }, (_type, name) => names.push(name));
  fs.chmodSync(dir, 0o700);
  await eventFor(plain, 'root');
  fs.rmdirSync(dir);
  await Promise.race([eventFor(recursive, ''), eventFor(recursive, 'root')]);
  plain.close();
  recursive.close();
  assert.deepStrictEqual(names, ['']);
});

test('a watch that cannot start names its path', () => {
  const path = `${scratchDir()}/missing`;
  assert.throws(() => fs.watch(path), { code: 'ENOENT', syscall: 'watch', path });
});

test('an abort ends the iteration of promises.watch', async () => {
  const controller = new AbortController();
  const waiting = fs.promises.watch(scratchDir(), { signal: controller.signal }).next();
  controller.abort();
  await assert.rejects(waiting, { name: 'AbortError' });
});

test('watchFile reports a missing file once, and then its arrival', async () => {
  const file = `${scratchDir()}/f`;
  const sizes = [];
  await new Promise((resolve) => {
    fs.watchFile(file, { interval: 1 }, ({ size }) => {
      if (sizes.push(size) === 2) return resolve();
      fs.writeFileSync(`${file}.new`, 'abc');
      fs.renameSync(`${file}.new`, file);
    });
  });
  fs.unwatchFile(file);
  assert.deepStrictEqual(sizes, [0, 3]);
});

test('options may be numbers where Node lets them be', () => {
  const watcher = fs.watch(scratchDir(), { persistent: 0, recursive: 0 });
  assert.ok(!process.getActiveResourcesInfo().includes('FSEventWrap'));
  watcher.close();
});
