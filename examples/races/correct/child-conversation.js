// A parent talks to a child, and then ends it long before the child's own timer.
const { fork } = require('node:child_process');

if (process.send) {
  setTimeout(() => process.exit(3), 60_000);
  process.on('message', (number) => process.send(number * 2));
} else {
  const child = fork(__filename);
  child.on('message', (number) => {
    console.log(number);
    if (number < 8) child.send(number);
    else setTimeout(() => child.kill(), 50);
  });
  child.on('exit', (code, signal) => console.log(code, signal));
  child.send(1);
}
