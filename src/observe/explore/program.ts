// The command line of the program under exploration, without the options that asked for it.
import { process } from '../../api/process/process.ts';
import { handoverVariable, withoutOptions } from '../schedule/handover.ts';
import { formatSchedule, type Schedule } from '../schedule/notation.ts';

const ownOptions = /^--(explore([-_].*)?|schedule|virtual[-_]time|trace[-_]loop)$/;
const ownOptionsWithValue = /^--(explore[-_]timeout|schedule)$/;

const withoutOwn = (words: readonly string[]): string[] => withoutOptions(words, ownOptions, ownOptionsWithValue);

export function argumentsFor(schedule: Schedule, more: readonly string[] = []): string[] {
  const rest = process.argv.slice(1);
  const options = [`--schedule=${formatSchedule(schedule)}`, ...more, ...withoutOwn(process.execArgv)];
  return [...options, ...(rest[0]?.startsWith('-') && rest[0] !== '-' ? ['--'] : []), ...rest];
}

export function environment(): Record<string, string | undefined> {
  const env = { ...process.env, [handoverVariable]: undefined } as Record<string, string | undefined>;
  for (const name of ['NODE_OPTIONS', 'RONDO_OPTIONS']) {
    const options = env[name];
    if (options !== undefined) env[name] = withoutOwn(options.split(' ')).join(' ');
  }
  return env;
}

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** For a shell. */
export function commandFor(schedule: Schedule, more: readonly string[] = []): string {
  return [process.argv0, ...argumentsFor(schedule, more)].map(quoted).join(' ');
}
