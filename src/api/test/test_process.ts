// The process of one test file. It runs none of the file until it is told to, so it can be started ahead of its turn.
import childProcess from '../child_process/child_process.public.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import type { TestEvent } from './events.ts';
import { RELAY_FD, readRelayed, relayVariable } from './relay.ts';
import type { RunPlan } from './run_plan.ts';

// The runner's own options, and those that the plan gives again.
const withValue =
  /^(-[ep]|-pe|--eval|--print|--input-type|--(experimental-)?test-(reporter|reporter-destination|concurrency|shard|isolation|global-setup|timeout|name-pattern|skip-pattern|tag-filter|random-seed|rerun-failures))(=|$)/;

function optionsFor(plan: RunPlan): string[] {
  const takesNext = (word = '') => withValue.test(word) && !word.includes('=');
  const isOwn = (word: string) =>
    withValue.test(word) || /^--test(-only|-force-exit|-forbid-only|-randomize)?$/.test(word);
  return [
    ...process.execArgv.filter((word, index, words) => !isOwn(word) && !takesNext(words[index - 1])),
    ...(plan.only ? ['--test-only'] : []),
    ...(plan.forcesExit ? ['--test-force-exit'] : []),
    ...(plan.forbidsOnly ? ['--test-forbid-only'] : []),
    ...(plan.randomSeed === undefined ? [] : [`--test-random-seed=${plan.randomSeed}`]),
    ...(plan.rerunFile === undefined ? [] : [`--test-rerun-failures=${plan.rerunFile}`]),
    ...(plan.timeout === undefined ? [] : [`--test-timeout=${plan.timeout}`]),
    ...plan.namePatterns.map((pattern) => `--test-name-pattern=${pattern}`),
    ...plan.skipPatterns.map((pattern) => `--test-skip-pattern=${pattern}`),
    ...plan.tags.map((tag) => `--experimental-test-tag-filter=${tag}`),
    ...plan.execArgv,
  ];
}

interface Pipe {
  setEncoding(encoding: string): Pipe;
  on(event: string, listener: (text: string) => void): Pipe;
  write(text: string): unknown;
}

export type Ending = { exitCode: number | null; signal: string | null } | { error: unknown };

export class TestProcess {
  readonly ended: Promise<Ending>;
  readonly #child: ReturnType<typeof childProcess.spawn>;

  constructor(file: string, plan: RunPlan, wantsProgress: boolean, take: (event: TestEvent) => void) {
    const { cwd, argv } = plan;
    const env = { ...plan.env, [relayVariable]: wantsProgress ? 'progress' : 'results', NODE_TEST_CONTEXT: 'child' };
    const args = [...optionsFor(plan), resolve(cwd, file), ...argv];
    this.#child = childProcess.spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
    this.ended = new Promise((done) => {
      this.#child.once('error', (error: unknown) => done({ error }));
      this.#child.once('close', (exitCode: number | null, signal: string | null) => done({ exitCode, signal }));
    });
    this.#read(1, (message) => take({ type: 'test:stdout', data: { file, message } }));
    this.#read(2, (message) => take({ type: 'test:stderr', data: { file, message } }));
    // A process that is killed may leave half a line.
    let unfinished = '';
    this.#read(RELAY_FD, (text) => {
      const lines = text.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() as string;
      for (const line of lines)
        take(readRelayed(line) ?? { type: 'test:stderr', data: { file, message: `${line}\n` } });
    });
  }

  /** Undefined if the process could not be started. */
  #pipe(fd: number): Pipe | undefined {
    return (this.#child.stdio?.[fd] as Pipe | null | undefined) ?? undefined;
  }

  /** A pipe fails only when the process has gone, and its exit tells why. */
  #read(fd: number, take: (text: string) => void): void {
    this.#pipe(fd)
      ?.setEncoding('utf8')
      .on('data', take)
      .on('error', () => {});
  }

  begin(workerId: number): void {
    this.#pipe(RELAY_FD)?.write(String(workerId));
  }

  kill(): void {
    this.#child.kill();
  }
}
