// What a reporter is told, and which one the command line asks for.
import { notBuilt } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { optionValues } from '../../engine/options.ts';
import { relative } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { getStderr, getStdout } from '../stdio/streams.ts';
import { wantsColor } from '../util/color_support.ts';
import { relayTo, relayVariable } from './relay.ts';
import type { Task } from './task.ts';

const files = lazy(() => import('../fs/fs.public.ts'));
const spec = lazy(() => import('./spec_reporter.ts'));
const tap = lazy(() => import('./tap_reporter.ts'));

/** What a reporter reads of a test. */
export type Outcome = Pick<
  Task,
  'name' | 'kind' | 'skip' | 'todo' | 'expectsFailure' | 'durationMs' | 'location' | 'failure'
>;

export type Write = (text: string) => void;

/** Calls come in the order of declaration. A top-level test has depth 0. */
export interface Reporter {
  /** Before the first result of a task's children. */
  open(task: Outcome, depth: number): void;
  result(task: Outcome, depth: number, number: number, childCount: number): void;
  note(message: string, depth: number): void;
  end(topLevelCount: number, notes: string[]): void;
}

export function placeOf({ location }: Outcome): string {
  return location === undefined
    ? '<unknown>'
    : `${relative(process.cwd(), location.file)}:${location.line}:${location.column}`;
}

/** The remark after a result's `#`. */
export function directiveOf({
  skip,
  todo,
  kind,
  expectsFailure,
}: Outcome): { word: string; reason: string } | undefined {
  const reason = (given: unknown) => (typeof given === 'string' ? given : '');
  if (skip) return { word: 'SKIP', reason: reason(skip) };
  if (todo) return { word: 'TODO', reason: reason(todo) };
  if (!expectsFailure || kind !== 'test') return undefined;
  return { word: 'EXPECTED FAILURE', reason: reason(Object(expectsFailure).label ?? expectsFailure) };
}

function openDestination(name: string): [write: Write, colors: boolean] {
  if (name === 'stdout' || name === 'stderr') {
    const stream = name === 'stdout' ? getStdout() : getStderr();
    // Bound now, so that a test that mocks the method does not see the report.
    return [stream.write.bind(stream), wantsColor(stream)];
  }
  const { openSync, writeFileSync } = files().default;
  const fd = openSync(name, 'w');
  return [(text) => writeFileSync(fd, text), false];
}

export function chooseReporter(): Reporter {
  const relayFd = process.env[relayVariable];
  // Not for the processes that a test starts.
  delete process.env[relayVariable];
  if (relayFd !== undefined) return relayTo(Number(relayFd));
  const [name = 'spec', ...others] = optionValues('--test-reporter');
  if (others.length > 0) throw notBuilt('several test reporters at once');
  if (name !== 'spec' && name !== 'tap') throw notBuilt(`the test reporter '${name}'`);
  const [write, colors] = openDestination(optionValues('--test-reporter-destination')[0] ?? 'stdout');
  return name === 'spec' ? new (spec().SpecReporter)(write, colors) : new (tap().TapReporter)(write);
}
