// --explore: runs the program under many seeds, groups the runs by outcome, and explains those that differ.
import fs from '../../api/fs/fs.public.ts';
import { signals } from '../../api/os/constants.ts';
import os from '../../api/os/os.public.ts';
import { process } from '../../api/process/process.ts';
import { hasFlag, optionValue } from '../../engine/options.ts';
import { writeStderr } from '../observe_binding.js';
import type { Delay, Schedule } from '../schedule/notation.ts';
import { refuse } from '../schedule/refuse.ts';
import { explain } from './explain.ts';
import { commandFor } from './program.ts';
import { counted, difference, excerpt, print, progressBar, showProgress } from './report.ts';
import { type Run, Runner } from './runner.ts';
import { fewestDelays, shortestDelays } from './shrink.ts';

/** The runs of one outcome. */
interface Group {
  /** The one with the lowest seed. */
  run: Run;
  count: number;
}

const defaultRuns = 50;
const mostRuns = 1_000_000;
const mostShown = 10;
const mostShrunk = 3;
/** For each outcome that is shrunk. */
const mostTrials = 200;
const mostShortened = 4;
/** A plan is one argument, which the kernel limits to 128 KiB. */
const longestPlan = 5000;
const longestTimeoutMs = 2 ** 31 - 1;

const isSerial = (): boolean => hasFlag('--explore-serial');

function countOf(option: string, most: number): number | undefined {
  const text = optionValue(option) ?? '';
  if (text === '') return undefined;
  const count = /^\d+$/.test(text) ? Number(text) : 0;
  return count >= 1 && count <= most ? count : refuse(`${option} takes a whole number from 1 to ${most}`);
}

/** A pipe that nobody closes must not stop the exploration, so it is read only if it holds the program. */
function readInput(): Uint8Array | undefined {
  const script = process.argv[1] ?? '-';
  const holdsProgram = script === '-' && !hasFlag('--eval') && !hasFlag('--test');
  return holdsProgram || fs.fstatSync(0)?.isFile() ? (fs.readFileSync(0) as Uint8Array) : undefined;
}

/** Seed 0 delays nothing, so its outcome comes first, as the usual one. The rest follow by frequency. */
async function runSeeds(runner: Runner, total: number): Promise<Group[]> {
  const groups = new Map<string, Group>();
  let [next, done] = [0, 0];
  const work = async (): Promise<void> => {
    while (next < total) {
      const run = await runner.run({ seed: next++ });
      const group = groups.getOrInsert(run.outcome, { run, count: 0 });
      group.count++;
      if (run.schedule.seed < group.run.schedule.seed) group.run = run;
      showProgress(progressBar(++done, total, groups.size));
    }
  };
  await Promise.all(Array.from({ length: isSerial() ? 1 : os.availableParallelism() }, work));
  const rank = ({ run, count }: Group): number => (run.schedule.seed === 0 ? total + 1 : count);
  return [...groups.values()].sort((a, b) => rank(b) - rank(a) || a.run.schedule.seed - b.run.schedule.seed);
}

/** Returns the smallest schedule found to have the run's outcome, and what to say of it. */
async function diagnose(runner: Runner, run: Run): Promise<[Schedule, string[]]> {
  const { seed } = run.schedule;
  let trials = 0;
  const reproduces = async (plan: readonly Delay[]): Promise<boolean> => {
    showProgress(`shrinking seed ${seed}: trying ${counted(plan.length, 'delay')}`);
    return ++trials <= mostTrials && (await runner.run({ seed, plan })).outcome === run.outcome;
  };

  const usual = await runner.run({ seed, plan: [] }, { explains: true });
  if (usual.outcome === run.outcome) {
    return [
      run.schedule,
      ['  It needs no delay, so it comes from Math.random or from what an earlier run left behind.'],
    ];
  }
  if ((await runner.run(run.schedule)).outcome !== run.outcome) {
    const advice = isSerial() ? '' : ' If runs share a port or a file, use --explore-serial.';
    return [
      run.schedule,
      [
        '  That seed gave another outcome when run again, so something other than order varies,',
        `  such as the date, a process id or the state of a file.${advice}`,
      ],
    ];
  }

  const { delays } = run.journal;
  if (delays.length > longestPlan || !(await reproduces(delays))) {
    return [run.schedule, [`  Its ${counted(delays.length, 'delay')} could not be shrunk.`]];
  }
  const plan = await fewestDelays(delays, reproduces);
  // The shortest delays explain best, but leave no margin for a child that sleeps in real time.
  const shortest = plan.length <= mostShortened ? await shortestDelays(plan, reproduces) : plan;
  let explained = await runner.run({ seed, plan: shortest }, { explains: true });
  if (explained.outcome !== run.outcome) explained = await runner.run({ seed, plan }, { explains: true });
  return [
    { seed, plan },
    [
      `  shrunk from ${counted(delays.length, 'delay')} to ${plan.length}:`,
      ...excerpt(explain(explained.journal, usual.journal).join('\n')),
      `  replay just that: ${commandFor({ seed, plan })}`,
    ],
  ];
}

/** The exploring runs go untraced, because they would all write one file. */
async function traceOnce(runner: Runner, schedule: Schedule): Promise<void> {
  const file = optionValue('--trace-loop');
  if (file === undefined) return;
  const options = [file === '' ? '--trace-loop' : `--trace-loop=${file}`];
  print(['', `trace of: ${commandFor(schedule, options)}`]);
  writeStderr((await runner.run(schedule, { options })).stderr);
}

async function explore(): Promise<void> {
  const total = countOf('--explore', mostRuns) ?? defaultRuns;
  const timeoutMs = countOf('--explore-timeout', longestTimeoutMs);
  // A test report holds durations.
  const exitOnly = hasFlag('--explore-exit-only') || hasFlag('--test');
  const runner = new Runner({ exitOnly, timeoutMs, input: readInput() });
  const [usual, ...others] = (await runSeeds(runner, total)) as [Group, ...Group[]];

  if (others.length === 0) {
    const { ending, stderr, schedule } = usual.run;
    print([`${counted(total, 'run')}, 1 outcome: ${ending}`, ...(ending === 'exit 0' ? [] : excerpt(stderr))]);
    return traceOnce(runner, schedule);
  }

  process.exitCode = 1;
  const heading = ({ run, count }: Group, place: number): string =>
    `outcome ${place}: ${count} of ${total} runs, ${run.ending}`;
  const replay = ({ run }: Group): string => `  replay: ${commandFor(run.schedule)}`;
  print([`${counted(total, 'run')}, ${others.length + 1} outcomes`, '', `${heading(usual, 1)} (as with no delays)`]);
  print([...(exitOnly ? [] : excerpt(usual.run.stdout)), replay(usual)]);
  let traced: Schedule | undefined;
  for (const [index, group] of others.slice(0, mostShown).entries()) {
    print(['', heading(group, index + 2), ...difference(group.run, usual.run, exitOnly), replay(group)]);
    if (index >= mostShrunk) continue;
    const [schedule, lines] = await diagnose(runner, group.run);
    traced ??= schedule;
    print(lines);
  }
  if (others.length > mostShown) print(['', `... and ${counted(others.length - mostShown, 'rarer outcome')}`]);
  await traceOnce(runner, traced as Schedule);
}

export function start(): void {
  // The runs have process groups of their own, which a signal from the terminal does not reach.
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      showProgress('');
      process.exit(128 + signals[signal]);
    });
  }
  void explore();
}
