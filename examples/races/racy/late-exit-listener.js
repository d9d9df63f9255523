// Late listener, children: the exit is awaited only after a file has been written.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs/promises');
const pidFile = require('../scratch.js')('pid');

async function build() {
  const child = spawn('sleep', ['0.08']);
  await fs.writeFile(pidFile, String(child.pid));
  await once(child, 'exit');
  console.log('built');
}

build();
