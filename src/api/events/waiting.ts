// events.once and events.on: the next event as a promise, and all of them as an async iterator.
import { abortedBy, invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { type AbortSignalLike, validateAbortSignal, validateInteger, validateObject } from '../../engine/validate.ts';
import type { EventEmitter, EventName, Listener } from './emitter.ts';
import type { EventSource } from './emitter_or_target.ts';
import type { EventTarget } from './event_target.ts';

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

/** Listeners on one source and its abort signal, which are all removed together. */
class Subscriptions {
  readonly #source: EventSource;
  readonly #undo: (() => void)[] = [];

  constructor(source: EventSource) {
    if (!source || (!isEmitter(source) && typeof source.addEventListener !== 'function')) {
      throw invalidArgType('emitter', 'EventEmitter', source);
    }
    this.#source = source;
  }

  add(type: EventName, listener: Listener, method: 'on' | 'once' = 'on'): void {
    const source = this.#source;
    if (isEmitter(source)) {
      source[method](type, listener);
      this.#undo.push(() => source.removeListener(type, listener));
    } else {
      (source as EventTarget).addEventListener(type as string, listener);
      this.#undo.push(() => source.removeEventListener(type as string, listener));
    }
  }

  /** 'error' means nothing special to an EventTarget. */
  addFailures(awaited: EventName, signal: AbortSignalLike | undefined, fail: (error: unknown) => void): void {
    if (awaited !== 'error' && isEmitter(this.#source)) this.add('error', fail);
    if (signal)
      this.#undo.push(abortListener().addAbortListener(signal, () => fail(abortedBy(signal)))[Symbol.dispose]);
  }

  cancel(): void {
    for (const undo of this.#undo) undo();
  }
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
  const subscriptions = new Subscriptions(source);
  return new Promise((resolve, reject) => {
    const onEvent = (...args: unknown[]): void => {
      subscriptions.cancel();
      resolve(args);
    };
    subscriptions.add(type, onEvent, 'once');
    subscriptions.addFailures(type, signal, (error) => {
      subscriptions.cancel();
      reject(error);
    });
  });
}

export function on(source: EventSource, type: EventName, options: OnOptions = {}): AsyncIterableIterator<unknown[]> {
  const signal = signalOf(options);
  const highWaterMark = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const lowWaterMark = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(highWaterMark, 'options.highWaterMark', 1);
  validateInteger(lowWaterMark, 'options.lowWaterMark', 1);
  const subscriptions = new Subscriptions(source);
  const pausable = source as unknown as { pause(): void; resume(): void };
  const mailbox = new (iteration().Mailbox)<unknown[]>({
    highWaterMark,
    lowWaterMark,
    pause: () => pausable.pause(),
    resume: () => pausable.resume(),
    detach: () => subscriptions.cancel(),
  });
  subscriptions.add(type, (...args: unknown[]) => mailbox.put(args));
  subscriptions.addFailures(type, signal, (error) => mailbox.fail(error));
  for (const closing of options.close ?? []) subscriptions.add(closing, () => mailbox.close());
  return mailbox.iterator();
}
