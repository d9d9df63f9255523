// stream.finished: one callback for when a stream has ended, finished, failed or closed early, whatever its kind.
import { currentContext, runInContext } from '../../engine/async_context.ts';
import { abortedBy } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { type AbortSignalLike, validateAbortSignal, validateFunction, validateObject } from '../../engine/validate.ts';
import type { EventEmitter, Listener } from '../events/emitter.ts';
import { notAStream, prematureClose } from './errors.ts';
import {
  type AnyStream,
  errorOf,
  hasFinishedReading,
  hasFinishedWriting,
  hasReadableSide,
  hasWritableSide,
  isClientRequest,
  isClosed,
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebWritable,
  isWritable,
  promisesClose,
  type WebStream,
  webClosed,
} from './status.ts';

const abortListener = lazy(() => import('../events/abort_listener.ts'));

export interface FinishedOptions {
  readable?: boolean | undefined;
  writable?: boolean | undefined;
  error?: boolean | undefined;
  signal?: AbortSignalLike | undefined;
}
export type FinishedCallback = (error?: Error & { code?: string }) => void;
type Report = (...error: [Error?]) => void;

/** Returns a function that removes the listeners. They otherwise stay, and so swallow any later 'error'. */
export function finished(stream: unknown, callback: FinishedCallback): () => void;
export function finished(stream: unknown, options: FinishedOptions | undefined, callback: FinishedCallback): () => void;
export function finished(stream: unknown, ...rest: unknown[]): () => void {
  const [given, callback] = rest.length === 1 ? [undefined, rest[0]] : rest;
  const options: FinishedOptions = given ?? {};
  validateObject(options, 'options');
  validateFunction(callback, 'callback');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');

  const context = currentContext();
  let isSettled = false;
  let aborts: Disposable | undefined;
  const report: Report = (...error) => {
    if (isSettled) return;
    isSettled = true;
    aborts?.[Symbol.dispose]();
    runInContext(context, callback as FinishedCallback, stream, ...error);
  };

  let unwatch: (() => void) | undefined;
  if (isNodeStream(stream)) unwatch = watch(stream, options, report);
  else if (isWebReadable(stream) || isWebWritable(stream)) watchWeb(stream, report);
  else throw notAStream(stream);

  if (signal && !(unwatch && isClosed(stream as AnyStream))) {
    const abort = (): void => {
      unwatch?.();
      report(abortedBy(signal));
    };
    if (signal.aborted) nextTick(abort);
    else aborts = abortListener().addAbortListener(signal, abort);
  }
  return () => {
    isSettled = true;
    aborts?.[Symbol.dispose]();
    unwatch?.();
  };
}

function watchWeb(stream: WebStream, report: Report): void {
  stream[webClosed].promise.then(
    () => nextTick(report),
    (error) => nextTick(report, error),
  );
}

function watch(stream: AnyStream, options: FinishedOptions, report: Report): () => void {
  const canRead = hasReadableSide(stream);
  const canWrite = hasWritableSide(stream);
  const awaitsEnd = options.readable ?? canRead;
  const awaitsFinish = options.writable ?? canWrite;
  const reader = stream._readableState;
  const writer = stream._writableState;
  let hasEnded = hasFinishedReading(stream, true);
  let hasFinished = hasFinishedWriting(stream, true);
  // Where all of a stream is watched and 'close' is sure to come, the report waits for it.
  let awaitsClose = promisesClose(stream) && canRead === awaitsEnd && canWrite === awaitsFinish;

  const added: [EventEmitter, string, Listener][] = [];
  function listen(emitter: EventEmitter, type: string, listener: Listener): void {
    added.push([emitter, type, listener]);
    emitter.on(type, listener);
  }

  function afterSide(isOtherAwaited: boolean, isOtherOpen: unknown, isOtherDone: boolean | null): void {
    // A stream destroyed by now has a destroy method of its own, which may never emit 'close'.
    if (stream.destroyed) awaitsClose = false;
    if (awaitsClose && (isOtherAwaited || !isOtherOpen)) return;
    if (!isOtherAwaited || isOtherDone) report();
  }
  function onFinish(): void {
    hasFinished = true;
    afterSide(awaitsEnd, stream.readable, hasEnded);
  }
  function onEnd(): void {
    hasEnded = true;
    afterSide(awaitsFinish, stream.writable, hasFinished);
  }
  function onClose(): void {
    const isReallyReadable = canRead && typeof stream.pause === 'function' && typeof stream.resume === 'function';
    const lostInput = awaitsEnd && !hasEnded && isReallyReadable && !hasFinishedReading(stream, true);
    const lostOutput = awaitsFinish && !hasFinished && !hasFinishedWriting(stream);
    const error = errorOf(stream) ?? (lostInput || lostOutput ? prematureClose() : undefined);
    if (error) report(error);
    else report();
  }
  function onAlreadyDone(): void {
    const error = errorOf(stream);
    if (error) report(error);
    else report();
  }

  function isAlreadyDone(): boolean {
    if (writer?.errorEmitted || reader?.errorEmitted) return !awaitsClose;
    const isWritingOver = (hasFinished || isWritable(stream) === false) && !writer?.pendingcb;
    if (!awaitsEnd && isWritingOver && (!awaitsClose || isReadable(stream))) return true;
    const isReadingOver = hasEnded || isReadable(stream) === false;
    if (!awaitsFinish && isReadingOver && (!awaitsClose || isWritable(stream))) return true;
    return Boolean(reader && stream.req && stream.aborted);
  }
  function unwatch(): void {
    for (const [emitter, type, listener] of added) emitter.removeListener(type, listener);
  }

  if (isClosed(stream) || isAlreadyDone()) {
    if (options.error !== false) listen(stream, 'error', () => {});
    nextTick(isClosed(stream) ? onClose : onAlreadyDone);
    return unwatch;
  }
  if (isClientRequest(stream)) {
    const watchRequest = (): void => stream.req && listen(stream.req, 'finish', onFinish);
    listen(stream, 'complete', onFinish);
    if (!awaitsClose) listen(stream, 'abort', onClose);
    if (stream.req) watchRequest();
    else listen(stream, 'request', watchRequest);
  } else if (awaitsFinish && !writer) {
    const onLegacyEnd = (): unknown => stream.writable || onFinish();
    listen(stream, 'end', onLegacyEnd);
    listen(stream, 'close', onLegacyEnd);
  }
  if (!awaitsClose && typeof stream.aborted === 'boolean') listen(stream, 'aborted', onClose);
  listen(stream, 'end', onEnd);
  listen(stream, 'finish', onFinish);
  if (options.error !== false) listen(stream, 'error', report);
  listen(stream, 'close', onClose);
  return unwatch;
}
