// spawn and fork.
import { abortedBy, codedError, invalidArgType } from '../../engine/errors.ts';
import { optionValue } from '../../engine/options.ts';
import { nextTick } from '../../engine/ticks.ts';
import { type AbortSignalLike, validateAbortSignal, validateObject } from '../../engine/validate.ts';
import { process } from '../process/process.ts';
import { clearTimeout, setTimeout } from '../timers/timeouts.ts';
import { ChildProcess } from './child.ts';
import { checkedPath, isAbsent, type Options, ownOptions, planLaunch, refuseNul, validateLimits } from './options.ts';
import { checkedKillSignal } from './signal_names.ts';
import { expandStdio } from './stdio_plan.ts';

interface ForkOptions extends Options {
  execPath?: string;
  execArgv?: string[];
  silent?: boolean;
}

function onceOver(child: ChildProcess, callback: () => void): void {
  if (child.pid === undefined) nextTick(callback);
  else child.once('exit', callback);
}

function killAfter(child: ChildProcess, ms: number, killSignal: number): void {
  const timer = setTimeout(() => {
    child.timedOut = true;
    child.kill(killSignal);
  }, ms);
  onceOver(child, () => clearTimeout(timer));
}

function killOnAbort(child: ChildProcess, signal: AbortSignalLike, killSignal: number): void {
  const abort = (): void => {
    if (child.kill(killSignal)) child.emit('error', abortedBy(signal));
  };
  if (signal.aborted) return nextTick(abort);
  signal.addEventListener('abort', abort, { once: true });
  onceOver(child, () => signal.removeEventListener('abort', abort));
}

export function spawn(file: unknown, args?: unknown, options?: unknown): ChildProcess {
  const launch = planLaunch(file, args, options);
  const { timeout, signal } = launch;
  validateLimits({ timeout });
  validateAbortSignal(signal, 'options.signal');
  const killSignal = checkedKillSignal(launch.killSignal);
  const child = new ChildProcess();
  child.spawn(launch);
  if (timeout) killAfter(child, timeout, killSignal);
  if (signal) killOnAbort(child, signal, killSignal);
  return child;
}

/** A child that inherited `-e code` would run that code, and fork again for ever. */
function withoutEval(execArgv: string[]): string[] {
  const code = optionValue('--eval');
  if (code === undefined) return execArgv;
  const index = execArgv.lastIndexOf(code);
  return index > 0 ? execArgv.toSpliced(index - 1, 2) : execArgv.filter((word) => !/^--(eval|print)=/.test(word));
}

export function fork(modulePath: unknown, second?: unknown, third?: unknown): ChildProcess {
  const script = checkedPath(modulePath, 'modulePath');
  const hasArgs = Array.isArray(second);
  if (!hasArgs && !isAbsent(second) && typeof second !== 'object') throw invalidArgType('args', 'Array', second);
  const given = hasArgs || isAbsent(second) ? third : second;
  if (!isAbsent(given)) validateObject(given, 'options');
  const options = ownOptions<ForkOptions>(given);
  const execPath = options.execPath || process.execPath;
  refuseNul(execPath, 'options.execPath');
  const execArgv = options.execArgv || process.execArgv;
  for (let i = 0; i < execArgv.length; i++) refuseNul(execArgv[i], `options.execArgv[${i}]`);

  const { stdio, silent } = options;
  if (!Array.isArray(stdio)) {
    options.stdio = [...expandStdio(typeof stdio === 'string' ? stdio : silent ? 'pipe' : 'inherit'), 'ipc'];
  } else if (!stdio.includes('ipc')) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw codedError(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', message);
  }
  options.shell = false;
  const flags = execArgv === process.execArgv ? withoutEval(execArgv) : execArgv;
  return spawn(execPath, [...flags, script, ...(hasArgs ? second : [])], options);
}
