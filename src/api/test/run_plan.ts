// What a run of test files is to do, whether run() or --test asked for it, and which files that means.
import type { AbortSignalLike } from '../../engine/validate.ts';
import fs from '../fs/fs.public.ts';
import { basename, resolve } from '../path/posix.ts';
import { shuffled } from './random_order.ts';
import type { Filters, Settings } from './settings.ts';

export interface RunPlan extends Settings, Filters {
  /** As they are to be named in the report, relative to `cwd`. */
  files: string[];
  cwd: string;
  concurrency: number;
  execArgv: string[];
  argv: string[];
  env: object;
  signal: AbortSignalLike | undefined;
}

const extensions = '{cjs,mjs,js,cts,mts,ts}';
const defaultPatterns = [`**/{test,test-*,*.test,*-test,*_test}.${extensions}`, `**/test/**/*.${extensions}`];

export function findFiles(patterns: string[], cwd: string): string[] {
  const exclude = (path: unknown) => basename(String(path)) === 'node_modules';
  const expand = (pattern: string) =>
    fs.existsSync(resolve(cwd, pattern)) ? [pattern] : fs.globSync(pattern, { cwd, exclude }).map(String);
  return [...new Set((patterns.length > 0 ? patterns : defaultPatterns).flatMap(expand))].sort();
}

export function filesInOrder({ files, randomSeed }: RunPlan): string[] {
  return randomSeed === undefined ? files : shuffled(files, randomSeed);
}

/** `index` counts from 1. */
export function shardOf(files: string[], index: number, total: number): string[] {
  return files.filter((_, at) => at % total === index - 1);
}
