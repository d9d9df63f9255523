// @node-rs/argon2: a prebuilt Node-API addon, called sync, on the thread pool and from a worker.
const argon2 = require('@node-rs/argon2');
const { once } = require('events'),
  { Worker, isMainThread, parentPort } = require('worker_threads');
const cost = { memoryCost: 4096, timeCost: 2, parallelism: 1 },
  salt = Buffer.from('sixteen byte slt');
if (!isMainThread) parentPort.postMessage(argon2.hashSync('größe', { ...cost, salt }));
else
  (async () => {
    const stored = argon2.hashSync('größe', { ...cost, salt });
    console.log(stored);
    console.log(
      'verify',
      await Promise.all(['größe', 'grosse', Buffer.from('größe')].map((word) => argon2.verify(stored, word))),
    );
    const raws = await Promise.all(
      [0, 1, 2].map((algorithm) => argon2.hashRaw('größe', { ...cost, salt, algorithm, outputLen: 16 })),
    );
    for (const raw of raws) console.log('raw', Buffer.isBuffer(raw), raw.toString('hex'));
    const [first, second] = await Promise.all([argon2.hash('same', cost), argon2.hash('same', cost)]);
    console.log('random salts differ', first !== second, argon2.verifySync(second, 'same'));
    await argon2.verify('not a hash', 'x').catch((e) => console.log('rejected', e instanceof Error, e.code, e.message));
    try {
      argon2.hashSync('x', { memoryCost: 'lots' });
    } catch (e) {
      console.log('thrown', e instanceof Error, e.code);
    }
    const worker = new Worker(__filename),
      [[fromWorker], [code]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
    console.log('worker agrees', fromWorker === stored, 'exit', code);
  })();
