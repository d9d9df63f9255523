const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { createInterface } = require('node:readline');
const { test, runRuntime, scratchDir } = require('../../tests/harness.cjs');

test("--run finds the package's tools, and passes arguments on as they are", () => {
  const dir = scratchDir({
    'package.json': JSON.stringify({ scripts: { show: 'tool $NODE_RUN_SCRIPT_NAME' } }),
    'node_modules/.bin/tool': '#!/bin/sh\nprintf "%s|" "$@"; exit 3',
    'deep/file': '',
  });
  fs.chmodSync(`${dir}/node_modules/.bin/tool`, 0o755);
  const { stdout, status } = runRuntime(['--run', 'show', '--', "it's $HOME; ls"], { cwd: `${dir}/deep` });
  assert.deepEqual([stdout, status], ["show|it's $HOME; ls|", 3]);
  assert.match(runRuntime(['--run', 'other'], { cwd: dir }).stderr, /^Missing script: "other"[\s\S]*show: tool/);
});

test('--watch runs again when a loaded file is replaced', async () => {
  const cwd = scratchDir({
    'main.mjs': "import word from './lib/word.cjs'; console.log(word);",
    'lib/word.cjs': 'module.exports = 1',
  });
  const watcher = spawn(process.execPath, ['--watch', 'main.mjs'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const seen = [];
  for await (const line of createInterface(watcher.stdout)) {
    if (seen.push(line.startsWith('Change') ? line : line.split(' ')[0]) === 6) break;
    if (seen.length !== 2) continue;
    fs.writeFileSync(`${cwd}/new`, 'module.exports = 2');
    fs.renameSync(`${cwd}/new`, `${cwd}/lib/word.cjs`);
  }
  watcher.kill();
  assert.deepEqual(seen, [
    '1',
    'Completed',
    `Change detected in '${cwd}/lib/word.cjs'`,
    'Restarting',
    '2',
    'Completed',
  ]);
  assert.deepEqual(await once(watcher, 'exit'), [0, null]);
});
