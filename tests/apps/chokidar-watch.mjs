// chokidar: sees adds, edits, renames and removals in a tree, with fs.watch and with polling.

import { once } from 'node:events';
import fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { format } from 'node:util';
import { watch } from 'chokidar';

const print = (...parts) => console.log(format(...parts));
for (const usePolling of [false, true]) {
  const dir = await fs.mkdtemp(join(tmpdir(), 'watch-')),
    at = (name) => join(dir, name);
  await fs.writeFile(at('index.md'), 'draft');
  const seen = new Set();
  const watcher = watch('.', { cwd: dir, usePolling, interval: 30, ignored: (p) => p.endsWith('.swp') }).on(
    'all',
    (event, name) => seen.add(`${event} ${name}`),
  );
  await once(watcher, 'ready');
  print(
    usePolling ? 'polling' : 'native',
    'scan:',
    [...seen].filter((e) => e.startsWith('add ')),
  );
  // Each step waits for its events, so a slow machine prints the same lines.
  const step = async (title, action, ...wanted) => {
    await sleep(150);
    seen.clear();
    await action();
    for (let tries = 0; tries < 150 && !wanted.every((e) => seen.has(e)); tries++) await sleep(20);
    print(`  ${title}:`, wanted.map((e) => (seen.has(e) ? e : `MISSED ${e}`)).join(', '));
  };
  await step('edit', () => fs.appendFile(at('index.md'), ' two'), 'change index.md');
  await step('new folder', () => fs.mkdir(at('posts')), 'addDir posts');
  await step(
    'new files',
    () => Promise.all([fs.writeFile(at('posts/é.md'), 'x'), fs.writeFile(at('posts/x.swp'), 'x')]),
    'add posts/é.md',
  );
  print('  watched:', watcher.getWatched().posts);
  await step('rename', () => fs.rename(at('index.md'), at('home.md')), 'unlink index.md', 'add home.md');
  await step('remove folder', () => fs.rm(at('posts'), { recursive: true }), 'unlink posts/é.md', 'unlinkDir posts');
  await watcher.close();
  await fs.rm(dir, { recursive: true });
}
