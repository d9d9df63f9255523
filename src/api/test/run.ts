// run() of node:test.
import { invalidArgType, invalidArgValue, notBuilt } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import {
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
  validateStringArray,
  validateUint32,
} from '../../engine/validate.ts';
import { emitWarning } from '../../engine/warnings.ts';
import os from '../os/os.public.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { isRegExp } from '../util/types.ts';
import { type Limits, validateLimits } from './invocation.ts';
import { Report } from './report.ts';
import { findFiles, type RunPlan, shardOf } from './run_plan.ts';
import { orderingFrom } from './settings.ts';
import { sinkInto, TestsStream } from './tests_stream.ts';

const processes = lazy(() => import('./run_in_processes.ts'));
const thisProcess = lazy(() => import('./run_in_this_process.ts'));

type Options = Record<string, unknown> & Limits;

const lacking = ['watch', 'coverage', 'inspectPort'];

function patternsFrom(given: unknown, name: string): string[] {
  return [given ?? []].flat().map((pattern, i) => {
    if (typeof pattern !== 'string' && !isRegExp(pattern))
      throw invalidArgType(`${name}[${i}]`, ['string', 'RegExp'], pattern);
    return String(pattern);
  });
}

function concurrencyFrom(given: unknown): number {
  if (typeof given === 'boolean') return given ? Math.max(os.availableParallelism() - 1, 1) : 1;
  if (typeof given !== 'number') throw invalidArgType('options.concurrency', ['boolean', 'number'], given);
  validateUint32(given, 'options.concurrency', 1);
  return given;
}

function filesFrom({ files, globPatterns, shard }: Options, cwd: string): string[] {
  if (files !== undefined && files !== null) validateStringArray(files, 'options.files');
  const patterns = globPatterns ?? [];
  validateStringArray(patterns, 'options.globPatterns');
  if (files?.length && patterns.length > 0) {
    throw invalidArgValue('options.globPatterns', patterns, "is not supported when specifying 'options.files'");
  }
  const all = files && patterns.length === 0 ? [...files] : findFiles(patterns, cwd);
  if (shard === undefined || shard === null) return all;
  validateObject(shard, 'options.shard');
  const { index, total } = shard as Options;
  validateInteger(total, 'options.shard.total', 1);
  validateInteger(index, 'options.shard.index', 1, total);
  return shardOf(all, index, total);
}

function planFrom(options: Options): RunPlan {
  const { cwd = process.cwd(), only = false, forceExit = false, execArgv = [], argv = [], env = process.env } = options;
  validateString(cwd, 'options.cwd');
  validateBoolean(only, 'options.only');
  validateBoolean(forceExit, 'options.forceExit');
  validateStringArray(execArgv, 'options.execArgv');
  validateStringArray(argv, 'options.argv');
  validateObject(env, 'options.env');
  validateLimits(options);
  const forbidsOnly = options.forbidOnly ?? false;
  validateBoolean(forbidsOnly, 'options.forbidOnly');
  const tags = [options.testTagFilters ?? []].flat();
  validateStringArray(tags, 'options.testTagFilters');
  return {
    files: filesFrom(options, resolve(cwd)),
    cwd: resolve(cwd),
    concurrency: concurrencyFrom(options.concurrency ?? false),
    only,
    forcesExit: forceExit,
    forbidsOnly,
    ...orderingFrom(options.randomize, options.randomSeed, options.rerunFailuresFilePath),
    timeout: Number.isFinite(options.timeout) ? options.timeout : undefined,
    namePatterns: patternsFrom(options.testNamePatterns, 'options.testNamePatterns'),
    skipPatterns: patternsFrom(options.testSkipPatterns, 'options.testSkipPatterns'),
    tags,
    execArgv,
    argv,
    env,
    signal: options.signal,
  };
}

export function run(options: Options = {}): TestsStream {
  validateObject(options, 'options');
  const wanted = lacking.find((name) => (options[name] ?? false) !== false);
  if (wanted !== undefined) throw notBuilt(`the ${wanted} option of run()`);
  const { isolation = 'process', setup } = options;
  validateOneOf(isolation, 'options.isolation', ['process', 'none']);
  if (setup !== undefined) validateFunction(setup, 'options.setup');
  if (isolation === 'none' && options.env !== undefined) {
    throw invalidArgValue('options.env', options.env, "is not supported with isolation='none'");
  }
  const plan = planFrom(options);
  // A runner among the files that it finds would start itself for ever.
  if (process.env.NODE_TEST_CONTEXT !== undefined) {
    emitWarning('node:test run() is being called recursively within a test file. skipping running files.');
    plan.files = [];
  }

  const events = new TestsStream();
  const sink = sinkInto(events);
  async function start(): Promise<void> {
    await (setup as ((events: TestsStream) => unknown) | undefined)?.(events);
    if (isolation === 'none' && plan.files.length > 0) await thisProcess().runInThisProcess(plan, sink);
    else await processes().runInProcesses(plan, new Report(sink, plan));
  }
  start().catch((error) => events.destroy(error));
  return events;
}
