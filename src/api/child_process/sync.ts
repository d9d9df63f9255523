// spawnSync, execFileSync and execSync. They load no stream code.
import { invalidArgType } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import type { BufferEncoding } from '../buffer/encodings.ts';
import { FastBuffer } from '../buffer/fast_buffer.ts';
import { process } from '../process/process.ts';
import { runProcess } from './child_binding.js';
import { launchHooks } from './launch_hooks.ts';
import {
  checkedText,
  commandOf,
  defaultMaxBuffer,
  inShell,
  type Launch,
  type Options,
  ownOptions,
  planLaunch,
  sortArguments,
  spawnError,
  validateLimits,
} from './options.ts';
import { checkedKillSignal, signalName } from './signal_names.ts';
import { PIPE, planStdio } from './stdio_plan.ts';

type Output = Buffer | string | null | undefined;

interface SyncResult {
  error?: Error;
  status: number | null;
  signal: string | null;
  output: Output[] | null;
  pid: number;
  stdout: Output;
  stderr: Output;
}

function inputBytes(input: unknown, encoding: BufferEncoding | undefined): ArrayBufferView {
  if (typeof input === 'string') return Buffer.from(input, encoding);
  if (ArrayBuffer.isView(input)) return input;
  throw invalidArgType('options.stdio[0]', ['string', 'Buffer', 'TypedArray', 'DataView'], input);
}

function runToEnd(launch: Launch & { args: string[] }): SyncResult {
  const killSignal = checkedKillSignal(launch.killSignal);
  const encoding = launch.encoding && launch.encoding !== 'buffer' ? (launch.encoding as BufferEncoding) : undefined;
  const { sources } = planStdio(launch.stdio, true);
  const input = launch.input ? [inputBytes(launch.input, encoding)] : [];
  if (input.length > 0) sources[0] = PIPE;
  const limit = 'maxBuffer' in launch ? (launch.maxBuffer ?? 0) : defaultMaxBuffer;

  const command = commandOf(launch, sources);
  const timeout = launch.timeout ?? 0;
  const wait = () => runProcess(command, input, timeout, limit, killSignal);
  const [pid, failure, code, signal, received] = launchHooks.whileBlocked?.(timeout, wait) ?? wait();
  const decode = (bytes: Buffer): Output => (encoding === undefined ? bytes : bytes.toString(encoding));
  const output =
    pid === 0 ? null : received.map((bytes) => (bytes === undefined ? null : decode(new FastBuffer(bytes))));
  return {
    ...(failure < 0 && { error: spawnError(failure, 'spawnSync', launch.file, launch.args) }),
    status: pid === 0 || signal !== 0 ? null : code,
    signal: signal === 0 ? null : (signalName(signal) ?? ''),
    output,
    pid,
    stdout: output?.[1],
    stderr: output?.[2],
  };
}

/** process.binding('spawn_sync'). Coverage tools wrap its method, to edit each child's environment. */
export const spawner = { spawn: runToEnd };

export function spawnSync(file: unknown, args?: unknown, options?: unknown): SyncResult {
  const launch = planLaunch(file, args, options);
  validateLimits(launch);
  return spawner.spawn(launch);
}

function stdoutOrThrow(result: SyncResult, options: Options, command: string): Output {
  if (!options.stdio && result.stderr?.length) process.stderr.write(result.stderr);
  if (result.error === undefined && result.status === 0) return result.stdout;
  const error =
    result.error ?? new Error(`Command failed: ${command}${result.stderr?.length ? `\n${result.stderr}` : ''}`);
  throw Object.assign(error, result);
}

export function execFileSync(file: unknown, ...rest: unknown[]): Output {
  const [args, given] = sortArguments(rest);
  const options = ownOptions(given);
  return stdoutOrThrow(spawnSync(file, args, options), options, [options.argv0 || file, ...args].join(' '));
}

export function execSync(command: unknown, given?: Options): Output {
  const text = checkedText(command, 'command');
  const options = inShell(given);
  return stdoutOrThrow(spawnSync(text, options), options, text);
}
