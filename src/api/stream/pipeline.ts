// stream.pipeline. Its stages are Node streams, web streams, iterables and functions; each is connected to the output
// of the one before. The first failure destroys every unfinished stream, and the callback runs once all links are done.
import { abortedBy, codedError, invalidArgType, invalidReturnValue, missingArgs } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { type AbortSignalLike, validateAbortSignal, validateFunction } from '../../engine/validate.ts';
import type { AbortController } from '../events/abort.ts';
import { destroyStream } from './destroy_any.ts';
import { Duplex } from './duplex.ts';
import { prematureClose, streamDestroyed } from './errors.ts';
import { finished } from './finished.ts';
import type { Values } from './pump.ts';
import { Readable } from './readable.ts';
import {
  type AnyStream,
  hasFinishedReading,
  hasReadableSide,
  isAsyncIterable,
  isIterable,
  isNodeStream,
  isReadable,
  isThenable,
  isWebReadable,
  isWebStream,
  isWebTransform,
  type WebWritable,
} from './status.ts';
import { PassThrough } from './transform.ts';
import type { Writable } from './writable.ts';

const aborting = lazy(() => import('../events/abort.ts'));
const abortListener = lazy(() => import('../events/abort_listener.ts'));
const pumps = lazy(() => import('./pump.ts'));

export interface PipelineOptions {
  signal?: AbortSignalLike | undefined;
  end?: boolean | undefined;
}
type Callback = (error: unknown, value?: unknown) => void;
type Failure = (Error & { code?: string }) | undefined;
type Stage = (...args: unknown[]) => unknown;

const isPremature = (error: Failure): boolean => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';
const readableOf = (stage: unknown): unknown => (isWebTransform(stage) ? stage.readable : stage);
const sourceKinds = ['Readable', 'Iterable', 'AsyncIterable', 'ReadableStream', 'TransformStream'];

function valuesOf(output: unknown): Values {
  if (isIterable(output)) return output;
  if (hasReadableSide(output)) return Readable.prototype[Symbol.asyncIterator].call(output);
  throw invalidArgType('val', ['Readable', 'Iterable', 'AsyncIterable'], output);
}

class Pipeline {
  readonly #callback: Callback;
  /** Links that have not reported yet. */
  #pending = 0;
  #isOver = false;
  #error: Failure;
  #result: unknown;
  #controller: AbortController | undefined;
  #hasStopped = false;
  #outerAborts: Disposable | undefined;
  readonly #teardowns: ((error: unknown) => void)[] = [];
  /** Removes the listeners from a last stream that the program may go on reading. */
  readonly #releases: (() => void)[] = [];

  constructor(signal: AbortSignalLike | undefined, callback: Callback) {
    this.#callback = callback;
    if (signal) this.#outerAborts = abortListener().addAbortListener(signal, () => this.#note(abortedBy(signal)));
  }

  /** Counts a link in, and returns the function by which it reports. */
  #link(): (error?: unknown) => void {
    this.#pending++;
    return (error) => this.#note(error as Failure, --this.#pending === 0);
  }

  #note(error: Failure, isLast = false): void {
    // These two are usually the effect of another failure, which says more.
    if (error && (!this.#error || isPremature(this.#error) || this.#error.name === 'AbortError')) {
      if (!this.#error || !isPremature(error)) this.#error = error;
    }
    if (!this.#error && !isLast) return;
    while (this.#teardowns.length > 0) this.#teardowns.shift()?.(this.#error);
    this.#outerAborts?.[Symbol.dispose]();
    this.#hasStopped = true;
    this.#controller?.abort();
    if (!isLast || this.#isOver) return;
    this.#isOver = true;
    if (!this.#error) for (const release of this.#releases) release();
    nextTick(this.#callback, this.#error, this.#result);
  }

  #stageOptions(): object {
    this.#controller ??= new (aborting().AbortController)();
    if (this.#hasStopped) this.#controller.abort();
    return { signal: this.#controller.signal };
  }

  /** Returns the last stage's output. */
  connect(stages: unknown[], endsLast: boolean): unknown {
    let output: unknown;
    try {
      for (const [index, stage] of stages.entries()) {
        const isLast = index === stages.length - 1;
        const ends = endsLast || !isLast;
        if (isNodeStream(stage)) {
          const next = stages[index + 1] as Partial<Writable> | undefined;
          if (next?.closed || next?.destroyed) {
            throw codedError(Error, 'ERR_STREAM_UNABLE_TO_PIPE', 'Cannot pipe to a closed or destroyed stream');
          }
          this.#supervise(stage, { isRead: !isLast, isWritten: index > 0, isOwned: ends });
        }
        if (index === 0) output = this.#open(stage);
        else if (typeof stage === 'function') output = this.#apply(stage as Stage, output, index, isLast, ends);
        else if (isNodeStream(stage)) output = this.#feedNode(output, stage, isLast, ends);
        else if (isWebStream(stage)) output = this.#feedWeb(output, stage, ends);
        else output = Duplex.from(stage);
      }
    } catch (error) {
      // Nothing will finish, so a long-lived signal must not go on holding the streams.
      this.#outerAborts?.[Symbol.dispose]();
      throw error;
    }
    return output;
  }

  #supervise(stream: AnyStream, role: { isRead: boolean; isWritten: boolean; isOwned: boolean }): void {
    const isReadLater = !role.isRead && isReadable(stream);
    if (role.isOwned) {
      let isDone = false;
      stream.on('close', () => {
        isDone = true;
      });
      const unwatch = finished(stream, { readable: role.isRead, writable: role.isWritten }, (error) => {
        isDone = !error;
      });
      this.#teardowns.push((error) => isDone || destroyStream(stream, error || streamDestroyed('pipe')));
      if (isReadLater) this.#releases.push(unwatch);
    }
    const onError = (error: Failure): void => {
      if (error && error.name !== 'AbortError' && !isPremature(error)) this.#note(error);
    };
    stream.on('error', onError);
    if (isReadLater) this.#releases.push(() => stream.removeListener('error', onError));
  }

  #open(source: unknown): unknown {
    if (typeof source !== 'function') {
      return isIterable(source) || hasReadableSide(source) || isWebTransform(source) ? source : Duplex.from(source);
    }
    const output: unknown = source(this.#stageOptions());
    if (!isIterable(output)) throw invalidReturnValue('Iterable, AsyncIterable or Stream', 'source', output);
    return output;
  }

  #apply(stage: Stage, input: unknown, index: number, isLast: boolean, ends: boolean): unknown {
    const output = stage(valuesOf(readableOf(input)), this.#stageOptions());
    if (!isLast) {
      if (!isAsyncIterable(output)) throw invalidReturnValue('AsyncIterable', `transform[${index - 1}]`, output);
      return output;
    }
    // A pipeline always returns a stream, so that it can be piped further.
    const tail = new PassThrough({ objectMode: true });
    if (isThenable(output)) {
      const report = this.#link();
      const onValue = (value: unknown): void => {
        this.#result = value;
        if (value !== undefined && value !== null) tail.write(value);
        if (ends) tail.end();
        report();
      };
      output.then(onValue, (error) => {
        tail.destroy(error);
        report(error);
      });
    } else if (isAsyncIterable(readableOf(output)) || isWebReadable(output)) {
      void pumps().pumpToNode(readableOf(output) as Values, tail as never, ends, this.#link());
    } else {
      throw invalidReturnValue('AsyncIterable or Promise', 'destination', output);
    }
    const onError = (error: Failure): void => this.#note(error);
    tail.on('error', onError);
    this.#releases.push(() => tail.removeListener('error', onError));
    this.#teardowns.push((error) => error && destroyStream(tail, error));
    return tail;
  }

  #feedNode(input: unknown, sink: AnyStream, isLast: boolean, ends: boolean): unknown {
    if (hasReadableSide(input)) {
      const unwatch = this.#pipe(input as Readable, sink as never, ends);
      if (isLast && isReadable(sink)) this.#releases.push(unwatch);
    } else if (isIterable(readableOf(input))) {
      void pumps().pumpToNode(readableOf(input) as Values, sink as never, ends, this.#link());
    } else {
      throw invalidArgType('val', sourceKinds, input);
    }
    return sink;
  }

  #feedWeb(input: unknown, sink: unknown, ends: boolean): unknown {
    const source = readableOf(input);
    if (!hasReadableSide(source) && !isIterable(source)) throw invalidArgType('val', sourceKinds, input);
    const writable = isWebTransform(sink) ? sink.writable : (sink as WebWritable);
    void pumps().pumpToWeb(valuesOf(source), writable, ends, this.#link());
    return sink;
  }

  /** Returns a function that stops watching the sink. */
  #pipe(source: Readable, sink: Writable, ends: boolean): () => void {
    const [reportSource, reportSink] = [this.#link(), this.#link()];
    let hasEndedSink = false;
    const endSink = (): void => {
      hasEndedSink = true;
      sink.end();
    };
    sink.on('close', () => hasEndedSink || this.#note(prematureClose()));
    // Unlike pipe, a pipeline ends standard output too.
    source.pipe(sink, { end: false });
    if (!ends) reportSink();
    else if (hasFinishedReading(source as never)) nextTick(endSink);
    else source.once('end', endSink);
    finished(source, { readable: true, writable: false }, (error) => {
      const state = source._readableState;
      // Some streams emit 'close' before 'end', with all their data read; 'end' then still follows.
      if (isPremature(error) && state?.ended && !state.errored && !state.errorEmitted && !state.closeEmitted) {
        source.once('end', reportSource).once('error', reportSource);
      } else {
        reportSource(error);
      }
    });
    return finished(sink, { readable: false, writable: true }, ends ? reportSink : (error) => this.#note(error));
  }
}

export function runPipeline(given: unknown[], options: PipelineOptions, callback: Callback): unknown {
  const stages = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  if (stages.length < 2) throw missingArgs('streams');
  validateAbortSignal(options.signal, 'options.signal');
  return new Pipeline(options.signal, callback).connect(stages, options.end !== false);
}

export function pipeline(...stages: unknown[]): unknown {
  const callback = stages.pop();
  validateFunction(callback, 'streams[stream.length - 1]');
  return runPipeline(stages, {}, callback as Callback);
}
