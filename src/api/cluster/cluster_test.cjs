const assert = require('node:assert');
const { test, runScript } = require('../../../tests/harness.cjs');

async function serveFromTwoWorkers() {
  const cluster = require('node:cluster');
  const { once } = require('node:events');
  const net = require('node:net');
  const { text } = require('node:stream/consumers');
  if (cluster.isWorker) return net.createServer((socket) => socket.end(`${cluster.worker.id}`)).listen(0, '127.0.0.1');
  const ports = (await Promise.all([1, 2].map(() => once(cluster.fork(), 'listening')))).map(([{ port }]) => port);
  let answers = '';
  for (let i = 0; i < 6; i++) answers += await text(net.connect(ports[0], '127.0.0.1'));
  cluster.disconnect();
  console.log(JSON.stringify({ ports, answers }));
}

for (const [policy, answers] of Object.entries({ rr: /^(?=.*1)(?=.*2)[12]{6}$/, none: /^[12]{6}$/ })) {
  test(`workers share one port under the ${policy} policy`, () => {
    const run = runScript(serveFromTwoWorkers, { env: { ...process.env, NODE_CLUSTER_SCHED_POLICY: policy } });
    assert.deepStrictEqual([run.status, run.stderr], [0, '']);
    const report = JSON.parse(run.stdout);
    assert.strictEqual(report.ports[0], report.ports[1]);
    assert.match(report.answers, answers);
  });
}
