// --test: finds the test files, runs each in a process of its own, and joins their reports in order.
import { elapsedMs } from '../../engine/engine_binding.js';
import { invalidArgValue } from '../../engine/errors.ts';
import { optionValue } from '../../engine/options.ts';
import childProcess from '../child_process/child_process.public.ts';
import fs from '../fs/fs.public.ts';
import os from '../os/os.public.ts';
import { basename, resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { writeRawStderr } from '../process/raw_stderr.ts';
import { Interface } from '../readline/interface.ts';
import { testFailure } from './failure.ts';
import { type Relayed, readRelayed, relayVariable } from './relay.ts';
import { chooseReporter, type Outcome, type Reporter } from './reporter.ts';
import { Tally } from './tally.ts';

const extensions = '{cjs,mjs,js,cts,mts,ts}';
const defaultPatterns = [`**/{test,test-*,*.test,*-test,*_test}.${extensions}`, `**/test/**/*.${extensions}`];

function findFiles(): string[] {
  const given = process.argv.slice(1);
  const exclude = (path: unknown) => basename(String(path)) === 'node_modules';
  const expand = (pattern: string) =>
    fs.existsSync(pattern) ? [pattern] : fs.globSync(pattern, { exclude }).map(String);
  const files = [...new Set((given.length > 0 ? given : defaultPatterns).flatMap(expand))].sort();
  if (files.length === 0 && given.length > 0) {
    writeRawStderr(`Could not find '${given.join(', ')}'\n`);
    process.exit(1);
  }
  const shard = optionValue('--test-shard') ?? '1/1';
  const [part, parts] = shard.split('/').map(Number);
  if (!(part >= 1 && part <= parts))
    throw invalidArgValue('--test-shard', shard, 'must be in the form of <index>/<total>');
  return files.filter((_, index) => index % parts === part - 1);
}

function childOptions(): string[] {
  const isOwn = (word = '') => /^--test(-reporter|-reporter-destination|-concurrency|-shard)?(=|$)/.test(word);
  const takesNext = (word = '') => isOwn(word) && word !== '--test' && !word.includes('=');
  return process.execArgv.filter((word, index, words) => !isOwn(word) && !takesNext(words[index - 1]));
}

/** A file that declares no test, or fails outside its tests, counts as one test itself. */
function runFile(file: string): Promise<Relayed[]> {
  const startMs = elapsedMs();
  const calls: Relayed[] = [];
  const env = { ...process.env, [relayVariable]: '3', NODE_TEST_CONTEXT: 'child' };
  const child = childProcess.spawn(process.execPath, [...childOptions(), file], {
    env,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const eachLine = (fd: number, take: (line: string) => void) =>
    new Interface({ input: child.stdio?.[fd] as never }).on('line', take);
  for (const fd of [1, 2]) eachLine(fd, (line) => calls.push(['note', line, 0]));
  eachLine(3, (line) => calls.push(readRelayed(line)));
  return new Promise((done, fail) => {
    child.once('error', fail).once('close', (code: number | null, signal: string | null) => {
      const results = calls.filter((call) => call[0] === 'result').map(([, outcome]) => outcome);
      const explained = code === 0 || results.some(({ failure, todo }) => failure !== undefined && !todo);
      if (results.length === 0 || !explained) {
        const failure =
          code === 0
            ? undefined
            : testFailure(`test failed: the process ended with ${signal ?? code}`, 'testCodeFailure');
        const location = { file: resolve(file), line: 1, column: 1 };
        calls.push([
          'result',
          { name: file, kind: 'test', durationMs: elapsedMs() - startMs, location, failure } as Outcome,
          0,
          0,
          0,
        ]);
      }
      if (code !== 0) process.exitCode = 1;
      done(calls);
    });
  });
}

class JoinedReport {
  readonly #reporter: Reporter = chooseReporter();
  readonly #tally = new Tally();
  #topLevelCount = 0;

  add(call: Relayed): void {
    if (call[0] === 'open') this.#reporter.open(call[1], call[2]);
    if (call[0] === 'note') this.#reporter.note(call[1], call[2]);
    if (call[0] === 'end') for (const note of Tally.withoutTotals(call[2])) this.#reporter.note(note, 0);
    if (call[0] !== 'result') return;
    const [, outcome, depth, number, childCount] = call;
    this.#tally.count(outcome);
    this.#reporter.result(outcome, depth, depth === 0 ? ++this.#topLevelCount : number, childCount);
  }

  end(): void {
    this.#reporter.end(this.#topLevelCount, this.#tally.totals());
  }
}

export async function start(): Promise<void> {
  const report = new JoinedReport();
  const width = Math.max(Number(optionValue('--test-concurrency')) || os.availableParallelism() - 1, 1);
  const runs = findFiles().map((file) => ({ file, ...Promise.withResolvers<Relayed[]>() }));
  const queue = runs.values();
  const work = async () => {
    for (const run of queue) await runFile(run.file).then(run.resolve, run.reject);
  };
  for (let lane = 0; lane < Math.min(width, runs.length); lane++) void work();
  for (const { promise } of runs) for (const call of await promise) report.add(call);
  report.end();
}
