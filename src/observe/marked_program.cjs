// For the tools' tests: programs in which a comment marks each line that a report should name.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { runRuntime, scratchDir } = require('../../tests/harness.cjs');

/** `line('x')` is the number of the line that ends in `// x`. */
function program(source, name = 'main.cjs') {
  const dir = scratchDir({ [name]: source });
  const line = (mark) => source.split('\n').findIndex((text) => text.endsWith(`// ${mark}`)) + 1;
  const run = (...flags) => runRuntime([...flags, name], { cwd: dir });

  /** Sends a signal once the program's stdout or stderr matches. */
  async function interrupt(flags, ready, signal = 'SIGINT') {
    const child = spawn(process.execPath, [...flags, name], { cwd: dir });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
        if (!child.killed && ready.test(output[stream])) child.kill(signal);
      });
    }
    const [status, killedBy] = await once(child, 'close');
    return { ...output, status, signal: killedBy };
  }

  return { dir, line, run, interrupt };
}

module.exports = { program };
