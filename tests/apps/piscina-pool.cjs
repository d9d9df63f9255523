// piscina: a worker pool with shared memory, transfers, errors and cancellation. This file is also the worker.
const { Piscina, move } = require('piscina');
const { isMainThread, threadId } = require('worker_threads');
const print = (...parts) => console.log(require('util').format(...parts));
if (!isMainThread) {
  exports.primes = ({ from, to, progress }) => {
    let found = 0;
    next: for (let n = Math.max(from, 2); n < to; n++) {
      for (let d = 2; d * d <= n; d++) if (n % d === 0) continue next;
      found++;
    }
    Atomics.add(progress, 0, to - from);
    return { found, inWorker: threadId > 0, label: Piscina.workerData.label };
  };
  exports.invert = (pixels) => move(pixels.map((v) => 255 - v));
  exports.fail = async () => {
    throw new RangeError('tile out of bounds', { cause: new Map([['x', 9n]]) });
  };
  exports.block = (flag) => {
    Atomics.store(flag, 0, 1);
    Atomics.wait(flag, 0, 1, 8000);
  };
} else
  (async () => {
    const pool = new Piscina({ filename: __filename, minThreads: 2, maxThreads: 2, workerData: { label: 'sieve' } });
    const progress = new Int32Array(new SharedArrayBuffer(4)),
      flag = new Int32Array(new SharedArrayBuffer(4));
    const slice = (i) => pool.run({ from: i * 25000, to: (i + 1) * 25000, progress }, { name: 'primes' });
    const parts = await Promise.all([0, 1, 2, 3, 4, 5, 6, 7].map(slice));
    print('primes', parts.map((p) => p.found).join('+'), 'checked', progress[0], parts[0]);
    const pixels = Uint8Array.of(0, 100, 255);
    print(
      'inverted',
      await pool.run(pixels, { name: 'invert', transferList: [pixels.buffer] }),
      'left behind',
      pixels.length,
    );
    await pool.run(null, { name: 'fail' }).catch((e) => print('failed', e instanceof RangeError, e.message, e.cause));
    const stop = new AbortController(),
      blocked = pool.run(flag, { name: 'block', signal: stop.signal });
    while (!Atomics.load(flag, 0)) await new Promise((resolve) => setTimeout(resolve, 5));
    stop.abort();
    await blocked.catch((e) => print('cancelled', e.name));
    print('still serving', (await slice(0)).found, 'timed', pool.histogram.runTime.max > 0);
    await pool.close();
    print('queue', pool.queueSize);
  })();
