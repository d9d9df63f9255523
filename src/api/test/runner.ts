// --test: runs the test files that the command line names, or that it finds.
import { invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { optionValue, optionValues } from '../../engine/options.ts';
import { validateOneOf } from '../../engine/validate.ts';
import { installLoaders, runPreloads } from '../module/entry.ts';
import { urlOfPath } from '../module/locations.ts';
import os from '../os/os.public.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { writeRawStderr } from '../process/raw_stderr.ts';
import { dieOf } from '../process/uncaught.ts';
import { Report } from './report.ts';
import { findFiles, type RunPlan, shardOf } from './run_plan.ts';
import { filtersFromFlags, settingsFromFlags } from './settings.ts';
import { chooseSink } from './sinks.ts';

const processes = lazy(() => import('./run_in_processes.ts'));
const thisProcess = lazy(() => import('./run_in_this_process.ts'));
const imports = lazy(() => import('../module/esm_dynamic.ts'));

interface GlobalSetup {
  globalSetup?(): unknown;
  globalTeardown?(): unknown;
}

function chooseFiles(cwd: string): string[] {
  const given = process.argv.slice(1);
  const files = findFiles(given, cwd);
  if (files.length === 0 && given.length > 0) {
    writeRawStderr(`Could not find '${given.join(', ')}'\n`);
    process.exit(1);
  }
  const shard = optionValue('--test-shard') ?? '1/1';
  const [index, total] = shard.split('/').map(Number);
  if (!(index >= 1 && index <= total))
    throw invalidArgValue('--test-shard', shard, 'must be in the form of <index>/<total>');
  return shardOf(files, index, total);
}

function planFromFlags(): RunPlan {
  const cwd = process.cwd();
  return {
    ...settingsFromFlags(),
    ...filtersFromFlags(),
    files: chooseFiles(cwd),
    cwd,
    concurrency: Math.max(Number(optionValue('--test-concurrency')) || os.availableParallelism() - 1, 1),
    execArgv: [],
    argv: [],
    env: process.env,
    signal: undefined,
  };
}

const importHere = (specifier: string) => imports().importByName(undefined, specifier, undefined, false);

async function setUp(): Promise<GlobalSetup> {
  const path = optionValue('--test-global-setup');
  if (path === undefined) return {};
  const exported = (await importHere(urlOfPath(resolve(path)))) as GlobalSetup & { default?: GlobalSetup };
  const hooks = { ...exported.default, ...exported };
  await hooks.globalSetup?.();
  return hooks;
}

async function preload(): Promise<void> {
  runPreloads();
  for (const specifier of optionValues('--import')) await importHere(specifier);
}

async function runFiles(): Promise<void> {
  const isolation = optionValue('--test-isolation') ?? 'process';
  validateOneOf(isolation, '--test-isolation', ['process', 'none']);
  const plan = planFromFlags();
  installLoaders();
  const sink = chooseSink();
  const { globalTeardown } = await setUp();
  if (isolation === 'none') return await thisProcess().runInThisProcess(plan, sink, { preload, onEnd: globalTeardown });
  const report = new Report(sink, plan);
  await processes().runInProcesses(plan, report);
  if (!report.success) process.exitCode = 1;
  await globalTeardown?.();
}

export function start(): void {
  runFiles().catch(dieOf);
}
