// Retries with back-off, each under a timeout, over connections that are kept alive.
const { setTimeout } = require('node:timers/promises');

let calls = 0;
require('../serve.js')(() => (++calls < 4 ? 'busy' : 'done')).then(async ({ origin }) => {
  for (let pauseMs = 10; ; pauseMs *= 2) {
    const answer = await (await fetch(origin, { signal: AbortSignal.timeout(5000) })).text();
    console.log(answer);
    if (answer === 'done') break;
    await setTimeout(pauseMs);
  }
});
