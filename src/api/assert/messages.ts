// The wording of a failed comparison.
import { type InspectOptions, inspect } from '../util/inspect.ts';
import type { Failure } from './assertion_error.ts';
import { inks, showDifference } from './difference.ts';

const fullView: InspectOptions = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: Infinity,
  showHidden: false,
  showProxy: false,
  sorted: true,
  getters: true,
};

const equalityHeadings: Record<string, string | undefined> = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
};

const maxLines = 50;
const keptLines = 46;

function isError(value: unknown): value is Error {
  return typeof value === 'object' && value !== null && 'stack' in value && value instanceof Error;
}

/** Two errors always differ in their stacks, which is never the difference that matters. */
function withoutStack(error: Error): Error {
  const copy = Object.create(Object.getPrototypeOf(error));
  for (const key of Reflect.ownKeys(error)) {
    const enumerable = Object.prototype.propertyIsEnumerable.call(error, key);
    if (enumerable)
      Object.defineProperty(copy, key, { value: Reflect.get(error, key), enumerable, configurable: true });
  }
  Object.defineProperty(copy, 'message', { value: error.message });
  if (Object.hasOwn(error, 'cause')) {
    const { cause } = error;
    Object.defineProperty(copy, 'cause', { value: isError(cause) && cause !== error ? withoutStack(cause) : cause });
  }
  return copy;
}

function isReference(value: unknown): boolean {
  return Object(value) === value;
}

function describeUnequal({ operator = '', message, diff }: Failure, actual: unknown, expected: unknown): string {
  const byReference =
    operator === 'strictEqual' && isReference(actual) && isReference(expected) && typeof actual === typeof expected;
  const heading = byReference ? 'Expected "actual" to be reference-equal to "expected":' : equalityHeadings[operator];
  const left = { value: actual, text: inspect(actual, fullView) };
  const right = { value: expected, text: inspect(expected, fullView) };
  const difference = showDifference(left, right);
  if (difference !== undefined) return `${message || heading}\n${difference}\n`;
  const lines = left.text.split('\n');
  const cut = lines.length > maxLines && diff !== 'full';
  const body = cut ? `... Skipped lines\n${lines.slice(0, maxLines).join('\n')}\n...}` : `\n${left.text}`;
  return `${message || 'Values have same structure but are not reference-equal:'}\n${cut ? '\n' : ''}${body}\n`;
}

function describeEqual({ operator, diff }: Failure, actual: unknown): string {
  let heading = 'Expected "actual" not to be strictly deep-equal to:';
  if (operator === 'notStrictEqual') {
    heading = isReference(actual)
      ? 'Expected "actual" not to be reference-equal to "expected":'
      : 'Expected "actual" to be strictly unequal to:';
  }
  const text = inspect(actual, fullView);
  const lines = text.split('\n');
  if (lines.length === 1) return `${heading}${text.length > 5 ? '\n\n' : ' '}${text}`;
  const { note, plain } = inks();
  if (lines.length > maxLines && diff !== 'full') lines.splice(keptLines, Infinity, `${note}...${plain}`);
  return `${heading}\n\n${lines.join('\n')}\n`;
}

function describeLoose({ operator, diff }: Failure, actual: unknown, expected: unknown): string {
  const clip = (text: string, limit: number) =>
    text.length > limit && diff !== 'full' ? `${text.slice(0, limit - 3)}...` : text;
  const left = inspect(actual, fullView);
  const right = inspect(expected, fullView);
  if (operator === 'notDeepEqual' && left === right)
    return clip(`Expected "actual" not to be loosely deep-equal to:\n\n${left}`, 1024);
  const around = (middle: string) => clip(left, 512) + middle + clip(right, 512);
  if (operator === 'deepEqual')
    return `Expected values to be loosely deep-equal:\n\n${around('\n\nshould loosely deep-equal\n\n')}`;
  if (operator === 'notDeepEqual')
    return `Expected values not to be loosely deep-equal:\n\n${around('\n\nshould not loosely deep-equal\n\n')}`;
  return around(` ${operator} `);
}

export function describeFailure(failure: Failure): string {
  const { operator = '', message } = failure;
  const wantsDifference = Object.hasOwn(equalityHeadings, operator);
  if (message !== undefined && message !== null && !wantsDifference) return String(message);
  let { actual, expected } = failure;
  if (isError(actual) && isError(expected)) [actual, expected] = [withoutStack(actual), withoutStack(expected)];
  if (wantsDifference) return describeUnequal(failure, actual, expected);
  if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual') return describeEqual(failure, actual);
  return describeLoose(failure, actual, expected);
}
