// From what spawn, exec and their kin are given to the one description that starts a child.
import { invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import {
  type AbortSignalLike,
  validateBoolean,
  validateFunction,
  validateInt32,
  validateInteger,
  validateNumber,
  validateObject,
  validateString,
} from '../../engine/validate.ts';
import { warnDeprecated } from '../../engine/warnings.ts';
import { isByteArray } from '../buffer/fast_buffer.ts';
import { process } from '../process/process.ts';
import { isURL } from '../url/is_url.ts';
import { errnoException } from '../util/system_errors.ts';
import { type Command, environmentPairs } from './child_binding.js';
import { launchHooks } from './launch_hooks.ts';
import type { Signal } from './signal_names.ts';

const fileUrls = lazy(() => import('../url/file_url.ts'));

export interface Options {
  cwd?: unknown;
  env?: Record<string, unknown> | null | undefined;
  argv0?: string | undefined;
  stdio?: unknown;
  detached?: boolean | undefined;
  uid?: number | undefined;
  gid?: number | undefined;
  serialization?: 'json' | 'advanced' | undefined;
  shell?: boolean | string | undefined;
  windowsHide?: boolean | undefined;
  windowsVerbatimArguments?: boolean | undefined;
  signal?: AbortSignalLike | undefined;
  timeout?: number | undefined;
  killSignal?: Signal | undefined;
  maxBuffer?: number | undefined;
  encoding?: string | null | undefined;
  input?: unknown;
}

/** What ChildProcess.prototype.spawn takes. Coverage tools wrap that method and edit these. */
export interface Launch extends Options {
  file: string;
  args?: string[] | undefined;
  envPairs?: string[] | undefined;
  cwd?: string | Uint8Array | undefined;
}

export const defaultMaxBuffer = 1024 * 1024;

export const isAbsent = (value: unknown): value is null | undefined => value === undefined || value === null;

export function refuseNul(value: unknown, name: string): void {
  if (typeof value === 'string' && value.includes('\0'))
    throw invalidArgValue(name, value, 'must be a string without null bytes');
}

export function checkedText(value: unknown, name: string): string {
  validateString(value, name);
  refuseNul(value, name);
  return value;
}

export function checkedPath(value: unknown, name: string): string | Uint8Array {
  const path: unknown = isURL(value) ? fileUrls().fileURLToPath(value) : value;
  if (typeof path !== 'string' && !isByteArray(path)) throw invalidArgType(name, ['string', 'Buffer', 'URL'], path);
  if (typeof path === 'string' ? path.includes('\0') : path.includes(0)) {
    throw invalidArgValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

export function validateLimits({ timeout, maxBuffer }: Options): void {
  if (!isAbsent(timeout)) validateInteger(timeout, 'timeout', 0);
  if (!isAbsent(maxBuffer)) validateNumber(maxBuffer, 'options.maxBuffer', 0);
}

/** Only own properties count, so that a polluted Object.prototype cannot choose a shell or a user. */
export function ownOptions<T extends object>(options: T | null | undefined, defaults?: T): T {
  return { __proto__: null, ...defaults, ...options } as T;
}

function pairsOf(env: Record<string, unknown>): string[] {
  // Reading process.env key by key would take longer than starting the child.
  const direct = env === process.env ? environmentPairs(env) : undefined;
  if (direct !== undefined) return direct;
  const pairs: string[] = [];
  for (const key in env) {
    const value = env[key];
    if (value === undefined) continue;
    const pair = `${key}=${value}`;
    if (pair.includes('\0')) for (const part of [key, String(value)]) refuseNul(part, `options.env['${key}']`);
    pairs.push(pair);
  }
  return pairs;
}

function validateOptions(options: Options): void {
  const { detached, uid, gid, shell, argv0, windowsHide, windowsVerbatimArguments: verbatim } = options;
  if (!isAbsent(detached)) validateBoolean(detached, 'options.detached');
  if (!isAbsent(uid)) validateInt32(uid, 'options.uid');
  if (!isAbsent(gid)) validateInt32(gid, 'options.gid');
  if (!isAbsent(shell) && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw invalidArgType('options.shell', ['boolean', 'string'], shell);
  }
  refuseNul(shell, 'options.shell');
  if (!isAbsent(argv0)) checkedText(argv0, 'options.argv0');
  if (!isAbsent(windowsHide)) validateBoolean(windowsHide, 'options.windowsHide');
  if (!isAbsent(verbatim)) validateBoolean(verbatim, 'options.windowsVerbatimArguments');
}

export function planLaunch(program: unknown, second: unknown, third: unknown): Launch & { args: string[] } {
  let file = checkedText(program, 'file');
  if (file === '') throw invalidArgValue('file', file, 'cannot be empty');
  const hasArgs = Array.isArray(second);
  if (!hasArgs && !isAbsent(second) && typeof second !== 'object') throw invalidArgType('args', 'object', second);
  let args = hasArgs ? Array.from(second, (arg) => `${arg}`) : [];
  for (let i = 0; i < args.length; i++) refuseNul(args[i], `args[${i}]`);
  const given = hasArgs || isAbsent(second) ? third : second;
  if (given !== undefined) validateObject(given, 'options');
  const options = ownOptions<Options>(given);
  const cwd = isAbsent(options.cwd) ? undefined : checkedPath(options.cwd, 'options.cwd');
  validateOptions(options);

  if (options.shell) {
    if (args.length > 0) {
      warnDeprecated(
        'DEP0190',
        'Passing args to a child process with shell option true can lead to security vulnerabilities, ' +
          'as the arguments are not escaped, only concatenated.',
      );
    }
    args = ['-c', [file, ...args].join(' ')];
    file = options.shell === true ? '/bin/sh' : options.shell;
  }
  args.unshift(options.argv0 ?? file);
  return Object.assign(options, { file, args, cwd, envPairs: pairsOf(options.env || process.env) });
}

export function commandOf(launch: Launch, stdio: readonly number[], pairs = launch.envPairs): Command {
  const env = launchHooks.adjustEnvironment?.(pairs ?? []) ?? pairs;
  const { file, args = [], cwd, detached, uid, gid } = launch;
  return { file, args, env, cwd: cwd?.length ? cwd : undefined, stdio, detached: Boolean(detached), uid, gid };
}

/** Sorts out (args?, options?, callback?). */
export function sortArguments<Callback>(
  rest: unknown[],
): [args: unknown[], options: Options, callback: Callback | undefined] {
  const [first] = rest;
  if (!isAbsent(first) && typeof first !== 'object' && typeof first !== 'function') {
    throw invalidArgType('args', 'object', first);
  }
  const hasArgs = Array.isArray(first) || isAbsent(first);
  let [options, callback] = hasArgs ? rest.slice(1) : rest;
  if (typeof options === 'function') [options, callback] = [undefined, options];
  if (!isAbsent(options)) validateObject(options, 'options');
  if (!isAbsent(callback)) validateFunction(callback, 'callback');
  return [Array.isArray(first) ? first : [], options ?? {}, (callback ?? undefined) as Callback | undefined];
}

export function inShell(options: Options | null | undefined): Options {
  const own = ownOptions(options);
  own.shell = typeof own.shell === 'string' && own.shell !== '' ? own.shell : true;
  return own;
}

export function spawnError(status: number, call: string, file: string, args: readonly string[]): Error {
  return Object.assign(errnoException(status, `${call} ${file}`), { path: file, spawnargs: args.slice(1) });
}
