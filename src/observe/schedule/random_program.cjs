// For guarantees_test.cjs: a tree of callbacks whose shape depends on a number and not on the order in which they run.
const crypto = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { seededRandom } = require('../../../tests/harness.cjs');

const [program, folder] = process.argv.slice(2);
const deepest = 4;
const ran = [];
let queued = 0;
const clients = [];
const onMessage = new Map();

const pick = (random, choices) => choices[Math.floor(random() * choices.length)];
const nowMs = () => Number(process.hrtime.bigint()) / 1e6;

/** Each queues `run`, and says what the test must know of it. */
const kinds = {
  tick(run) {
    process.nextTick(run);
    return { queue: 'ticks' };
  },
  microtask(run) {
    queueMicrotask(run);
    return { queue: 'microtasks' };
  },
  immediate(run) {
    setImmediate(run);
    return { queue: 'immediates' };
  },
  timer(run, random) {
    const ms = pick(random, [1, 1, 2, 15, 200]);
    const setAtMs = nowMs();
    // On a real clock, timers count in whole milliseconds, as Node's do.
    setTimeout(() => run({ waitedMs: Math.ceil(nowMs() - setAtMs) }), ms);
    return { ms, queue: `timers of ${ms} ms` };
  },
  file(run, random) {
    if (random() < 0.5) fs.stat(folder, () => run());
    else fs.writeFile(`${folder}/file`, 'text', () => run());
  },
  hash(run) {
    crypto.pbkdf2('secret', 'salt', 10, 8, 'sha256', () => run());
  },
  message(run, random, id) {
    const stream = pick(random, [0, 1]);
    onMessage.set(id, run);
    clients[stream].write(`${id},`);
    return { queue: `stream ${stream}` };
  },
};

function grow(path, cause) {
  const random = seededRandom(crypto.hash('sha1', path, 'buffer').readUInt32LE());
  const depth = path.split('.').length;
  const count = depth > deepest ? 0 : pick(random, depth === 1 ? [5] : [0, 2, 3, 4]);
  for (let branch = 0; branch < count; branch++) {
    const callback = { id: ++queued, cause, path: `${path}.${branch}`, kind: pick(random, Object.keys(kinds)) };
    const run = (findings) => {
      ran.push(Object.assign(callback, findings));
      grow(callback.path, callback.id);
      if (ran.length === queued) for (const client of clients) client.end();
    };
    Object.assign(callback, kinds[callback.kind](run, random, callback.id));
  }
}

const server = net.createServer((socket) => {
  let rest = '';
  socket.on('data', (chunk) => {
    const ids = (rest + chunk).split(',');
    rest = ids.pop();
    for (const id of ids) onMessage.get(Number(id))();
  });
});
server.listen(0, '127.0.0.1').unref();
server.on('listening', async () => {
  clients.push(...[0, 1].map(() => net.connect(server.address().port, '127.0.0.1').resume()));
  await Promise.all(clients.map((client) => once(client, 'connect')));
  grow(program, 0);
});
process.on('exit', () => fs.writeSync(1, JSON.stringify({ ran, queued })));
