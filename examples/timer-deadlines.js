// A delay is the least that a timer waits. While a callback holds the loop, due timers wait too.
const start = performance.now();
const elapsed = () => Math.round(performance.now() - start);

for (const delay of [200, 60, 20])
  setTimeout(() => console.log(`asked for ${delay} ms, ran at ${elapsed()} ms`), delay);

setTimeout(() => {
  console.log('holding the loop until 120 ms');
  while (elapsed() < 120);
}, 40);
