// Turns a failed check and the caller's message, in any of its forms, into the error to throw.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { formatList } from '../util/format.ts';
import { isNativeError } from '../util/types.ts';
import { AssertionError, type DiffStyle, type Failure } from './assertion_error.ts';

export interface Options {
  diff: DiffStyle | undefined;
  skipPrototype: boolean;
}

export const optionsKey: unique symbol = Symbol('options');
/** An Assert, or anything else for the defaults: methods are often taken off their object. */
export type Receiver = { [optionsKey]?: Options } | undefined;

export function isError(value: unknown): value is Error {
  return value instanceof Error || isNativeError(value);
}

export function ambiguous(name: string, reason: string): Error {
  return codedError(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', `The "${name}" argument is ambiguous. ${reason}`);
}

/** A message function that fails leaves the default wording, so that the assertion is still reported. */
function ask(describe: (actual: unknown, expected: unknown) => unknown, failure: Failure): string | undefined {
  try {
    const message = describe(failure.actual, failure.expected);
    return typeof message === 'string' ? message : undefined;
  } catch {
    return undefined;
  }
}

/** With `wording`, the error counts as generated although it is given a message. */
export function generated(self: Receiver, failure: Failure, wording: string): AssertionError {
  const error = new AssertionError({ ...failure, message: wording, diff: self?.[optionsKey]?.diff });
  error.generatedMessage = true;
  return error;
}

/** `given` is a format and its values, an Error to throw instead, a function that returns the text, or empty. */
export function failed(
  self: Receiver,
  failure: Failure,
  given: readonly unknown[],
  wording?: () => string | undefined,
): Error {
  const [first] = given;
  const ignored = 'has trailing arguments that would be ignored.';
  let message: string | undefined;
  if (typeof first === 'string') {
    message = formatList(undefined, given);
  } else if (isError(first)) {
    return given.length > 1
      ? ambiguous('message', `The error message was passed as error object "${first}" ${ignored}`)
      : first;
  } else if (typeof first === 'function') {
    if (given.length > 1)
      return ambiguous('message', `The error message with function "${first.name || 'anonymous'}" ${ignored}`);
    message = ask(first as () => unknown, failure);
  } else if (given.length > 0) {
    return invalidArgType('message', ['string', 'function'], first);
  }
  const fallback = message === undefined ? wording?.() : undefined;
  if (fallback !== undefined) return generated(self, failure, fallback);
  return new AssertionError({ ...failure, message, diff: self?.[optionsKey]?.diff });
}
