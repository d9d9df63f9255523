// The options that a runner and a test file's own process both take from the command line.
import { invalidArgValue } from '../../engine/errors.ts';
import { hasFlag, optionValue, optionValues } from '../../engine/options.ts';
import { validateBoolean, validateString, validateUint32 } from '../../engine/validate.ts';
import { resolve } from '../path/posix.ts';

export interface Settings {
  only: boolean;
  timeout: number | undefined;
  forcesExit: boolean;
  forbidsOnly: boolean;
  /** Defined if the order is random. */
  randomSeed: number | undefined;
  rerunFile: string | undefined;
}

type Ordering = Pick<Settings, 'randomSeed' | 'rerunFile'>;

export function orderingFrom(randomize: unknown = false, seed?: unknown, rerunFile?: unknown): Ordering {
  validateBoolean(randomize, 'options.randomize');
  if (seed !== undefined) validateUint32(seed, 'options.randomSeed');
  const randomSeed = seed ?? (randomize ? Math.floor(Math.random() * 2 ** 32) : undefined);
  if (rerunFile === undefined) return { randomSeed, rerunFile };
  validateString(rerunFile, 'options.rerunFailuresFilePath');
  if (randomSeed === undefined) return { randomSeed, rerunFile: resolve(rerunFile) };
  const name = randomize ? 'options.randomize' : 'options.randomSeed';
  throw invalidArgValue(name, randomize || seed, 'is not supported with rerun failures mode');
}

export function settingsFromFlags(): Settings {
  const timeout = Number(optionValue('--test-timeout')) || undefined;
  const seed = optionValue('--test-random-seed');
  return {
    only: hasFlag('--test-only'),
    timeout,
    forcesExit: hasFlag('--test-force-exit'),
    forbidsOnly: hasFlag('--test-forbid-only'),
    ...orderingFrom(hasFlag('--test-randomize'), seed && Number(seed), optionValue('--test-rerun-failures')),
  };
}

export interface Filters {
  namePatterns: string[];
  skipPatterns: string[];
  /** A test must have them all. */
  tags: string[];
}

export function filtersFromFlags(): Filters {
  return {
    namePatterns: optionValues('--test-name-pattern'),
    skipPatterns: optionValues('--test-skip-pattern'),
    tags: optionValues('--experimental-test-tag-filter'),
  };
}
