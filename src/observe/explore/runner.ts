// Runs the program once under a schedule. Each run is a process group, so that a hung one can be ended whole.
import { Buffer } from '../../api/buffer/buffer.ts';
import type { ChildProcess } from '../../api/child_process/child.ts';
import { spawn } from '../../api/child_process/spawn.ts';
import fs from '../../api/fs/fs.public.ts';
import os from '../../api/os/os.public.ts';
import { process } from '../../api/process/process.ts';
import { clearTimeout, setTimeout } from '../../api/timers/timeouts.ts';
import { atExit } from '../../engine/lifecycle.ts';
import { stopwatchMs } from '../observe_binding.js';
import { type Handover, handoverVariable } from '../schedule/handover.ts';
import { formatSchedule, type Schedule } from '../schedule/notation.ts';
import { type Journal, parseJournal } from './journal.ts';
import { argumentsFor, environment } from './program.ts';

export interface Run {
  schedule: Schedule;
  /** 'exit 0', 'signal SIGSEGV' or 'hang'. */
  ending: string;
  /** Equal for runs with the same outcome. */
  outcome: string;
  stdout: string;
  stderr: string;
  journal: Journal;
}

export interface RunnerSettings {
  exitOnly: boolean;
  timeoutMs: number | undefined;
  input: Uint8Array | undefined;
}

const firstTimeoutMs = 60_000;
const shortestTimeoutMs = 5000;
const timeoutInUsualRuns = 20;
/** How long a process that the program left behind may keep its output open. */
const leftoverMs = 1000;
const mostKeptBytes = 1 << 20;

/** Keeps the first megabyte of a stream, and a hash of all of it. */
class Capture {
  readonly #chunks: Buffer[] = [];
  #size = 0;
  #hash = 0;

  readonly add = (chunk: Buffer): void => {
    const kept = chunk.subarray(0, Math.max(mostKeptBytes - this.#size, 0));
    if (kept.length > 0) this.#chunks.push(kept);
    for (let i = kept.length; i < chunk.length; i++)
      this.#hash = Math.imul(this.#hash ^ (chunk[i] as number), 0x01000193);
    this.#size += chunk.length;
  };

  text(encoding: 'utf8' | 'latin1' = 'utf8'): string {
    const rest = this.#size > mostKeptBytes ? `\n(${this.#size} bytes in all, with hash ${this.#hash >>> 0})\n` : '';
    return Buffer.concat(this.#chunks).toString(encoding) + rest;
  }
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended.
  }
}

export class Runner {
  readonly #settings: RunnerSettings;
  readonly #environment = environment();
  readonly #folder = fs.mkdtempSync(`${os.tmpdir()}/rondo-explore-`) as string;
  readonly #running = new Set<ChildProcess>();
  #started = 0;
  /** Of the runs that ended by themselves. */
  #ended = 0;
  #totalMs = 0;
  #hasTimedOut = false;

  constructor(settings: RunnerSettings) {
    this.#settings = settings;
    atExit(() => {
      this.#running.forEach(killGroup);
      fs.rmSync(this.#folder, { recursive: true, force: true });
    });
  }

  #timeoutMs(): number {
    if (this.#settings.timeoutMs !== undefined) return this.#settings.timeoutMs;
    if (this.#ended === 0) return this.#hasTimedOut ? shortestTimeoutMs : firstTimeoutMs;
    return Math.max((timeoutInUsualRuns * this.#totalMs) / this.#ended, shortestTimeoutMs);
  }

  /** Settles when the output has closed, with whether the run had to be ended. */
  #watch(child: ChildProcess): Promise<boolean> {
    const startedMs = stopwatchMs();
    let exitedMs = Number.POSITIVE_INFINITY;
    let timedOut = false;
    // It looks often, because the limit falls as other runs end.
    const timer = setTimeout(() => {
      const nowMs = stopwatchMs();
      timedOut ||= exitedMs > nowMs && nowMs - startedMs > this.#timeoutMs();
      if (!timedOut && nowMs - exitedMs < leftoverMs) return void timer.refresh();
      killGroup(child);
      for (const stream of child.stdio ?? []) stream?.destroy();
    }, 100);
    this.#running.add(child);
    child.on('exit', () => {
      exitedMs = stopwatchMs();
    });
    return new Promise((resolve, reject) => {
      child.on('error', reject).on('close', () => {
        clearTimeout(timer);
        this.#running.delete(child);
        this.#hasTimedOut ||= timedOut;
        if (!timedOut) this.#ended++;
        if (!timedOut) this.#totalMs += exitedMs - startedMs;
        resolve(timedOut);
      });
    });
  }

  async run(schedule: Schedule, { explains = false, options = [] as string[] } = {}): Promise<Run> {
    const { input, exitOnly } = this.#settings;
    const file = `${this.#folder}/${this.#started++}`;
    fs.writeFileSync(file, '');
    const handover: Handover = { option: `--schedule=${formatSchedule(schedule)}`, journal: file, explains };
    const child = spawn(process.execPath, argumentsFor(schedule, options), {
      env: { ...this.#environment, [handoverVariable]: JSON.stringify(handover) },
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      detached: true,
    });
    const [stdout, stderr] = [new Capture(), new Capture()];
    child.stdin?.on('error', () => {}).end(input);
    child.stdout?.on('data', stdout.add);
    child.stderr?.on('data', stderr.add);
    const timedOut = await this.#watch(child);

    const journal = parseJournal(fs.readFileSync(file, 'utf8') as string);
    fs.unlinkSync(file);
    if (journal.hung) killGroup(child);
    let ending = child.signalCode === null ? `exit ${child.exitCode}` : `signal ${child.signalCode}`;
    if (timedOut || journal.hung) ending = 'hang';
    // How much a hung run has printed depends on when it was ended.
    const outcome = exitOnly || ending === 'hang' ? ending : `${ending}\n${stdout.text('latin1')}`;
    return { schedule, ending, outcome, stdout: stdout.text(), stderr: stderr.text(), journal };
  }
}
