// Four equal jobs end together on four threads, in two waves on two, and one by one on one.
// Run it with the number of threads: ./dev run examples/pool-size.js 2
process.env.UV_THREADPOOL_SIZE = process.argv[2] ?? '4';
const { pbkdf2 } = require('node:crypto');

const start = performance.now();
for (const job of [1, 2, 3, 4]) {
  pbkdf2('password', `salt ${job}`, 100_000, 1024, 'sha512', () => {
    console.log(`job ${job} ended at ${Math.round(performance.now() - start)} ms`);
  });
}
