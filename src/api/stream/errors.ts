// The errors that are particular to streams.
import { type CodedError, codedError, invalidArgType } from '../../engine/errors.ts';

export const multipleCallback = (): CodedError =>
  codedError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times');

export const prematureClose = (): CodedError => codedError(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close');

export const nullValue = (): CodedError =>
  codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');

export const writeAfterEnd = (): CodedError => codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end');

export const streamDestroyed = (method: string): CodedError =>
  codedError(Error, 'ERR_STREAM_DESTROYED', `Cannot call ${method} after a stream was destroyed`);

export const alreadyFinished = (method: string): CodedError =>
  codedError(Error, 'ERR_STREAM_ALREADY_FINISHED', `Cannot call ${method} after a stream was finished`);

export const cannotPipe = (): CodedError => codedError(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable');

export const invalidChunk = (chunk: unknown): CodedError =>
  invalidArgType('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);

export const notAStream = (value: unknown): CodedError =>
  invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], value);

/** One error for two failures, led by the first. Either may be absent. */
export function combineErrors<T>(later: T, first: T): T {
  if (!later || !first || later === first) return later || first;
  const { errors, message, code } = first as unknown as AggregateError & CodedError;
  if (!Array.isArray(errors)) return Object.assign(new AggregateError([first, later], message), { code }) as T;
  errors.push(later);
  return first;
}
