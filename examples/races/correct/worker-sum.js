// Workers' results are gathered by position.
const { once } = require('node:events');
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');

if (isMainThread) {
  const squares = [3, 4].map((workerData) =>
    once(new Worker(__filename, { workerData }), 'message', { signal: AbortSignal.timeout(10_000) }),
  );
  Promise.all(squares).then((results) => console.log(results.flat()));
} else {
  setTimeout(() => parentPort.postMessage(workerData ** 2), 20);
}
