// events.once and events.on: the next event as a promise, and all of them as an async iterator.
import { abortedBy, invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { type AbortSignalLike, validateAbortSignal, validateInteger, validateObject } from '../../engine/validate.ts';
import type { EventEmitter, EventName, Listener } from './emitter.ts';
import type { EventSource } from './emitter_or_target.ts';

const abortListener = lazy(() => import('./abort_listener.ts'));
const iteration = lazy(() => import('./event_iterator.ts'));

interface OnceOptions {
  signal?: AbortSignalLike | undefined;
}

interface OnOptions extends OnceOptions {
  close?: EventName[];
  highWaterMark?: number;
  lowWaterMark?: number;
  /** Older spellings. */
  highWatermark?: number;
  lowWatermark?: number;
}

const isEmitter = (source: EventSource): source is EventEmitter => typeof (source as EventEmitter).on === 'function';

function checkSource(source: EventSource): void {
  if (!source || (!isEmitter(source) && typeof source.addEventListener !== 'function')) {
    throw invalidArgType('emitter', 'EventEmitter', source);
  }
}

function listen(source: EventSource, type: EventName, listener: Listener): void {
  if (isEmitter(source)) source.on(type, listener);
  else source.addEventListener(type as string, listener);
}

function unlisten(source: EventSource, type: EventName, listener: Listener): void {
  // Packages wait on wrappers that forward only `on` and `once`.
  if (isEmitter(source)) source.removeListener?.(type, listener);
  else source.removeEventListener(type as string, listener);
}

/** 'error' means nothing special to an EventTarget. */
const canFail = (source: EventSource, awaited: EventName): boolean => awaited !== 'error' && isEmitter(source);

function failOnAbort(signal: AbortSignalLike, fail: (error: unknown) => void): Disposable {
  return abortListener().addAbortListener(signal, () => fail(abortedBy(signal)));
}

function signalOf(options: OnceOptions): AbortSignalLike | undefined {
  validateObject(options, 'options');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) throw abortedBy(signal);
  return signal;
}

export async function once(source: EventSource, type: EventName, options: OnceOptions = {}): Promise<unknown[]> {
  const signal = signalOf(options);
  checkSource(source);
  return new Promise((resolve, reject) => {
    const hearsErrors = canFail(source, type);
    let aborts: Disposable | undefined;
    function stop(): void {
      if (hearsErrors) unlisten(source, 'error', onFailure);
      aborts?.[Symbol.dispose]();
    }
    function onEvent(...args: unknown[]): void {
      stop();
      resolve(args);
    }
    function onFailure(error: unknown): void {
      unlisten(source, type, onEvent);
      stop();
      reject(error);
    }
    if (isEmitter(source)) source.once(type, onEvent);
    else source.addEventListener(type as string, onEvent, { once: true });
    if (hearsErrors) (source as EventEmitter).once('error', onFailure);
    if (signal) aborts = failOnAbort(signal, onFailure);
  });
}

export function on(source: EventSource, type: EventName, options: OnOptions = {}): AsyncIterableIterator<unknown[]> {
  const signal = signalOf(options);
  const highWaterMark = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const lowWaterMark = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(highWaterMark, 'options.highWaterMark', 1);
  validateInteger(lowWaterMark, 'options.lowWaterMark', 1);
  checkSource(source);
  const pausable = source as unknown as { pause(): void; resume(): void };
  const mailbox = new (iteration().Mailbox)<unknown[]>({
    highWaterMark,
    lowWaterMark,
    pause: () => pausable.pause(),
    resume: () => pausable.resume(),
    detach() {
      for (const [name, listener] of listeners) unlisten(source, name, listener);
      aborts?.[Symbol.dispose]();
    },
  });
  const fail = (error: unknown): void => mailbox.fail(error);
  const listeners: [EventName, Listener][] = [[type, (...args: unknown[]) => mailbox.put(args)]];
  if (canFail(source, type)) listeners.push(['error', fail]);
  for (const closing of options.close ?? []) listeners.push([closing, () => mailbox.close()]);
  let aborts: Disposable | undefined;
  for (const [name, listener] of listeners) listen(source, name, listener);
  if (signal) aborts = failOnAbort(signal, fail);
  return mailbox.iterator();
}
