// How a test file's process reports to the --test runner: each call to its reporter is a line of JSON
// on a pipe of its own, so that nothing a test prints can be taken for a result.
import { inspectCustom } from '../../engine/symbols.ts';
import fs from '../fs/fs.public.ts';
import { inspect } from '../util/inspect.ts';
import type { Outcome, Reporter } from './reporter.ts';

export const relayVariable = 'RONDO_TEST_RELAY_FD';

export type Relayed =
  | ['open', outcome: Outcome, depth: number]
  | ['result', outcome: Outcome, depth: number, number: number, childCount: number]
  | ['note', message: string, depth: number]
  | ['end', topLevelCount: number, notes: string[]];

/** What the reporters read of a thrown value, with the text that inspect would give. */
function flattenCause(cause: unknown): object {
  const fields = ['name', 'code', 'stack', 'operator', 'expected', 'actual'].filter((key) => key in Object(cause));
  const plain = (value: unknown) => (/^(string|number|boolean)$/.test(typeof value) ? value : inspect(value));
  const entries = fields.map((key) => [key, plain(Object(cause)[key])]);
  return { ...Object.fromEntries(entries), shown: inspect(cause, { breakLength: Infinity }) };
}

function flatten({ name, kind, skip, todo, expectsFailure, durationMs, location, failure }: Outcome): object {
  const why = failure && {
    failureType: failure.failureType,
    message: failure.message,
    cause: flattenCause(failure.cause),
  };
  const expected =
    expectsFailure && (Object(expectsFailure).label ?? (typeof expectsFailure !== 'string' || expectsFailure));
  return { name, kind, skip, todo, expectsFailure: expected, durationMs, location, failure: why };
}

export function relayTo(fd: number): Reporter {
  // Taken now, so that a test that mocks them does not lose the report.
  const { writeFileSync } = fs;
  const { stringify } = JSON;
  const send = (...call: unknown[]) => writeFileSync(fd, `${stringify(call)}\n`);
  return {
    open: (outcome, depth) => send('open', flatten(outcome), depth),
    result: (outcome, ...rest) => send('result', flatten(outcome), ...rest),
    note: (...note) => send('note', ...note),
    end: (...totals) => send('end', ...totals),
  };
}

export function readRelayed(line: string): Relayed {
  return JSON.parse(line, (key, value) => (key === 'cause' ? { ...value, [inspectCustom]: () => value.shown } : value));
}
