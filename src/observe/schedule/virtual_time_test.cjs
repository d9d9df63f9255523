// Each program here would take hours on a real clock, so a jump that is not made fails by the test's timeout.
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const { promisify } = require('node:util');
const { test, runScript } = require('../../../tests/harness.cjs');

const modes = ['--virtual-time', '--schedule=0', '--schedule=3'];

function expectOutput(program, expected, flags = modes) {
  for (const flag of flags) {
    const { stdout, stderr } = runScript(program, { flags: [flag] });
    assert.equal(stdout, `${expected}\n`, `${flag} ${stderr}`);
  }
}

test('every clock and timer agrees on the time that was skipped', () => {
  expectOutput(async () => {
    const timers = require('node:timers/promises');
    const read = () => [Date.now(), performance.now(), Number(process.hrtime.bigint()) / 1e6, process.uptime() * 1000];
    const before = read();
    const signal = AbortSignal.timeout(5_400_000);
    await timers.setTimeout(3_600_000);
    const abortedEarly = signal.aborted;
    for await (const _ of timers.setInterval(3_600_000)) break;
    console.log(abortedEarly, signal.aborted, ...read().map((ms, i) => Math.round((ms - before[i]) / 60_000)));
  }, 'false true 120 120 120 120');
});

test('it waits for the pool', () => {
  expectOutput(() => {
    const timeout = setTimeout(console.log, 3_600_000, 'jumped');
    require('node:crypto').pbkdf2('secret', 'salt', 50_000, 8, 'sha256', () => {
      console.log('hashed');
      clearTimeout(timeout);
    });
  }, 'hashed');
});

test('it waits for its own server, and skips a timeout that the server would let pass', () => {
  expectOutput(() => {
    const server = require('node:http').createServer((request, response) => {
      if (request.url === '/slow') setTimeout(() => response.end('answered'), 30_000);
    });
    server.listen(0, '127.0.0.1', async () => {
      const get = (path) =>
        fetch(`http://127.0.0.1:${server.address().port}${path}`, { signal: AbortSignal.timeout(200_000) });
      console.log(await (await get('/slow')).text(), await get('/never').catch((error) => error.name));
      process.exit();
    });
  }, 'answered TimeoutError');
});

test("it waits for another process's server", async () => {
  const server = http.createServer((_request, response) => setTimeout(() => response.end('answered'), 30));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const program = `
    const timeout = setTimeout(() => process.exit(1), 3_600_000);
    require('node:http').get('http://127.0.0.1:${server.address().port}', (response) => {
      response.on('data', (text) => setTimeout(console.log, 7_200_000, String(text), void clearTimeout(timeout)));
    });`;
  for (const mode of modes) {
    const { stdout } = await promisify(execFile)(process.execPath, [mode, '-e', program]);
    assert.equal(stdout, 'answered undefined\n');
  }
});

test('it waits for a child that sleeps, and can still end one', () => {
  expectOutput(
    () => {
      const { exec, execFile } = require('node:child_process');
      const timeout = setTimeout(console.log, 3_600_000, 'jumped');
      exec('sleep 0.03; echo woke', (_error, stdout) => {
        clearTimeout(timeout);
        execFile('sleep', ['3600'], { timeout: 20 }, (error) => console.log(stdout.trim(), error.signal));
      });
    },
    'woke SIGTERM',
    modes.slice(0, 2),
  );
});

test('children and workers share the clock', () => {
  expectOutput(() => {
    const { execFile, execFileSync } = require('node:child_process');
    const { Worker } = require('node:worker_threads');
    const sleep = (hours) => `setTimeout(() => {}, ${hours * 3_600_000})`;
    const start = Date.now();
    const ends = [];
    const note = (name) => () => ends.push(`${name} ${Math.round((Date.now() - start) / 3_600_000)}`);
    execFileSync(process.execPath, ['-e', sleep(1)]);
    execFile(process.execPath, ['-e', sleep(3)], { env: {} }, note('child'));
    new Worker(sleep(1), { eval: true }).on('exit', note('worker'));
    setTimeout(note('timer'), 2 * 3_600_000);
    process.on('exit', () => console.log(ends.join(', ')));
  }, 'worker 2, timer 3, child 4');
});

test('a child does not skip past the timeout of a synchronous wait', () => {
  expectOutput(() => {
    const args = ['-e', 'setTimeout(() => {}, 3_600_000)'];
    console.log(require('node:child_process').spawnSync(process.execPath, args, { timeout: 150 }).error?.code);
  }, 'ETIMEDOUT');
});

test('a logical clock moves for a program that waits without the loop', () => {
  expectOutput(
    () => {
      const start = Date.now();
      while (Date.now() < start + 20);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      console.log(Date.now() - start);
    },
    '25',
    ['--schedule=1'],
  );
});
