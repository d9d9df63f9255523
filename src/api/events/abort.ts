// AbortController and AbortSignal. A signal made by `timeout` or `any` is held only weakly by what will abort it,
// unless it has listeners, so deriving many from one long-lived signal leaks nothing.
import { codedError, illegalConstructor, invalidThis } from '../../engine/errors.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import { validateUint32 } from '../../engine/validate.ts';
import { clearTimeout, setTimeout } from '../timers/timeouts.ts';
import { DOMException } from './dom_exception.ts';
import { Event, trusted } from './event.ts';
import { defineEventHandler, EventTarget, listenersChanged, type TargetState, targetStateOf } from './event_target.ts';
import { defineInterface, type InspectDepth, showFields } from './web_interface.ts';

/** A reference to a derived signal, which is strong while that signal has listeners. */
class Tether {
  readonly weak: WeakRef<AbortSignal>;
  strong: AbortSignal | null = null;

  constructor(signal: AbortSignal) {
    this.weak = new WeakRef(signal);
  }
}

class SignalState {
  aborted = false;
  reason: unknown = undefined;
  tether: Tether | null = null;
  /** For a signal from `any`: the signals that can abort it, none of them from `any`. */
  sources: Set<AbortSignal> | null = null;
}

const permit = Symbol('permit');
const signalState = Symbol('signalState');
/** The set of signals derived from this one. It has Node's name, by which a leak can be looked for. */
const dependents = Symbol('kDependantSignals');
const signalStateOf = (value: unknown): SignalState | undefined => (value as AbortSignal | undefined)?.[signalState];

function own(signal: unknown): SignalState {
  const state = signalStateOf(signal);
  if (state === undefined) throw invalidThis('AbortSignal');
  return state;
}

let collected: FinalizationRegistry<() => void> | undefined;

function whenCollected(signal: AbortSignal, release: () => void): void {
  collected ??= new FinalizationRegistry((action) => action());
  collected.register(signal, release);
}

const defaultReason = (): DOMException => new DOMException('This operation was aborted', 'AbortError');

function markAborted(state: SignalState, reason: unknown): void {
  state.aborted = true;
  state.reason = reason;
  if (state.tether === null) return;
  state.tether.strong = null;
  for (const source of state.sources ?? []) source[dependents]?.delete(state.tether);
  state.sources = null;
}

function abort(signal: AbortSignal, reason: unknown): void {
  const state = own(signal);
  if (state.aborted) return;
  // Every signal reads as aborted before any listener runs.
  const signals = [signal];
  for (const tether of signal[dependents] ?? []) {
    const dependent = tether.weak.deref();
    if (dependent) signals.push(dependent);
  }
  signal[dependents]?.clear();
  for (const each of signals) markAborted(own(each), reason);
  for (const each of signals) each.dispatchEvent(trusted(new Event('abort')));
}

/** Returns a function that cancels the timer. */
function abortAfter(delay: number, tether: Tether): () => void {
  const timer = setTimeout(() => {
    const signal = tether.weak.deref();
    if (signal) abort(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
  }, delay);
  timer.unref();
  return () => clearTimeout(timer);
}

/** Returns a function that unlinks them again. It holds the sources weakly, since they may hold the dependent. */
function link(tether: Tether, sources: Set<AbortSignal>): () => void {
  const links: WeakRef<Set<Tether>>[] = [];
  for (const source of sources) {
    const state = own(source);
    source[dependents] ??= new Set();
    links.push(new WeakRef(source[dependents].add(tether)));
    // A timeout must fire for its dependents even if the program has dropped it.
    if (state.tether) state.tether.strong = source;
  }
  return unlinker(new WeakRef(tether), links);
}

const unlinker = (tether: WeakRef<Tether>, links: WeakRef<Set<Tether>>[]) => (): void => {
  for (const set of links) set.deref()?.delete(tether.deref() as Tether);
};

function signalsIn(signals: Iterable<AbortSignal>): AbortSignal[] {
  if (typeof signals !== 'object' || typeof signals?.[Symbol.iterator] !== 'function') {
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'signals cannot be converted to sequence.');
  }
  return Array.from(signals, (signal, index) => {
    if (signalStateOf(signal) !== undefined) return signal;
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `signals[${index}] is not of type AbortSignal.`);
  });
}

export class AbortSignal extends EventTarget {
  readonly [signalState] = new SignalState();
  declare [dependents]?: Set<Tether>;
  declare onabort: ((event: Event) => unknown) | null;

  constructor(key: unknown = undefined) {
    if (key !== permit) throw illegalConstructor();
    super();
    (targetStateOf(this) as TargetState).maxListeners = 0;
  }

  static abort(reason: unknown = defaultReason()): AbortSignal {
    const signal = new AbortSignal(permit);
    markAborted(signal[signalState], reason);
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    validateUint32(delay, 'delay');
    const signal = new AbortSignal(permit);
    signal[signalState].tether = new Tether(signal);
    whenCollected(signal, abortAfter(delay, signal[signalState].tether));
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    const given = signalsIn(signals).map((signal) => [signal, signal[signalState]] as const);
    const aborted = given.find(([, state]) => state.aborted);
    const result = new AbortSignal(permit);
    const state = result[signalState];
    if (aborted) {
      markAborted(state, aborted[1].reason);
      return result;
    }
    state.sources = new Set(given.flatMap(([signal, { sources }]) => (sources ? [...sources] : [signal])));
    state.tether = new Tether(result);
    whenCollected(result, link(state.tether, state.sources));
    return result;
  }

  get aborted(): boolean {
    return own(this).aborted;
  }

  get reason(): unknown {
    return own(this).reason;
  }

  throwIfAborted(): void {
    const state = own(this);
    if (state.aborted) throw state.reason;
  }

  override [listenersChanged](type: string, count: number): void {
    const { tether, aborted } = this[signalState];
    if (tether && type === 'abort') tether.strong = !aborted && (count > 0 || this[dependents]) ? this : null;
  }

  override [inspectCustom](depth: number, options: InspectDepth): string {
    if (depth < 0) return `[${this.constructor.name}]`;
    return showFields(this, { aborted: this.aborted }, depth, options);
  }
}
defineInterface(AbortSignal);
defineEventHandler(AbortSignal.prototype, 'abort');

export class AbortController {
  #signal: AbortSignal | undefined;

  get signal(): AbortSignal {
    this.#signal ??= new AbortSignal(permit);
    return this.#signal;
  }

  abort(reason: unknown = undefined): void {
    this.#signal ??= new AbortSignal(permit);
    if (!own(this.#signal).aborted) abort(this.#signal, reason === undefined ? defaultReason() : reason);
  }

  [inspectCustom](depth: number, options: InspectDepth): string {
    if (depth < 0) return `[${this.constructor.name}]`;
    return showFields(this, { signal: this.signal }, depth, options);
  }
}
defineInterface(AbortController);
