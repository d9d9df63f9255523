// At the top level a zero timer races an immediate: it wins only if a millisecond has passed when the
// loop starts. Inside an I/O callback there is no race, because check follows poll.
function race(place) {
  setTimeout(() => console.log(`${place}: timeout`), 0);
  setImmediate(() => console.log(`${place}: immediate`));
}

race('top level');
setTimeout(() => require('node:fs').stat(__filename, () => race('after I/O')), 10);
