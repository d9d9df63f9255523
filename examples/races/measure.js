// Measures the figures in docs/finding-races.md: rondo examples/races/measure.js [PART...]
// The parts are plain, racy, correct and time. It fails if a claim of that page does not hold.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');

const [plainRuns, racySeeds, replays, correctSeeds] = [30, 50, 20, 500];

const programs = (kind) => fs.readdirSync(`${__dirname}/${kind}`).map((name) => `${kind}/${name}`);
const run = (...args) => spawnSync(process.execPath, args, { cwd: __dirname, encoding: 'utf8' });
const outcomeOf = ({ status, stdout }) => `${status} ${stdout}`;
const outcomesOf = (count, ...args) => Array.from({ length: count }, () => outcomeOf(run(...args)));
const median = (numbers) => {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};

function report(holds, program, text) {
  if (!holds) process.exitCode = 1;
  console.log(`${holds ? 'ok  ' : 'FAIL'} ${program.padEnd(34)} ${text}`);
}

const parts = {
  plain() {
    for (const program of programs('racy')) {
      const usual = outcomeOf(run('--schedule=0', program));
      const same = outcomesOf(plainRuns, program).filter((outcome) => outcome === usual).length;
      report(same === plainRuns, program, `${same} of ${plainRuns} plain runs give the outcome of seed 0`);
    }
  },

  racy() {
    const shares = programs('racy').map((program) => {
      const { status, stdout } = run(`--explore=${racySeeds}`, program);
      const usualRuns = Number(/^outcome 1: (\d+)/m.exec(stdout)?.[1] ?? racySeeds);
      const share = (100 * (racySeeds - usualRuns)) / racySeeds;
      const [usual, found = usual] = [...stdout.matchAll(/replay: .* (--schedule=\d+)/g)].map(([, option]) => option);
      const outcomes = status === 1 ? outcomesOf(replays, found, program) : [];
      const usualOutcome = status === 1 && outcomeOf(run(usual, program));
      const same = outcomes.filter((outcome) => outcome === outcomes[0] && outcome !== usualOutcome).length;
      report(same === replays, program, `${share}% of seeds expose it; ${same} of ${replays} replays agree`);
      return share;
    });
    console.log(`median ${median(shares)}%, least ${Math.min(...shares)}%`);
  },

  correct() {
    for (const program of programs('correct')) {
      const summary = run(`--explore=${correctSeeds}`, program).stdout.trimEnd();
      report(summary === `${correctSeeds} runs, 1 outcome: exit 0`, program, summary);
    }
  },

  time() {
    const program = 'racy/lost-update.js';
    const seconds = Array.from({ length: 5 }, () => {
      const start = performance.now();
      run(`--explore=${racySeeds}`, program);
      return (performance.now() - start) / 1000;
    });
    report(median(seconds) < 3, program, `${median(seconds).toFixed(2)} s to explore and shrink, the median of 5`);
  },
};

for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) parts[part]();
