// EventEmitter. Its listeners live in `_events`; see listener_table.ts and event_names.ts.
import { codedError } from '../../engine/errors.ts';
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { validateBoolean, validateFunction, validateNumber } from '../../engine/validate.ts';
import { emitWarning } from '../../engine/warnings.ts';
import { admit, namesOf, shapeMode, startTable, type TableOwner, vacate } from './event_names.ts';
import { receiverOf, withMembersOf } from './legacy_constructor.ts';
import {
  type EventName,
  type Listener,
  type ListenerTable,
  matches,
  type Registered,
  type Several,
  walking,
  withFirst,
  without,
} from './listener_table.ts';

const inspection = lazy(() => import('../util/inspect.ts'));
const rejections = lazy(() => import('./capture_rejections.ts'));
const waiting = lazy(() => import('./waiting.ts'));
const eitherKind = lazy(() => import('./emitter_or_target.ts'));
const abortListener = lazy(() => import('./abort_listener.ts'));
const asyncResource = lazy(() => import('./emitter_async_resource.ts'));

export type { EventName, Listener };
export interface EmitterOptions {
  captureRejections?: boolean | undefined;
}

export const errorMonitor: unique symbol = Symbol('events.errorMonitor');
export const captureRejectionSymbol: unique symbol = Symbol.for('nodejs.rejection');
export const capturesRejections: unique symbol = Symbol('kCapture');

let defaultMaxListeners = 10;
/** Until something captures rejections, emit need not ask an emitter whether it does. */
export const capturing = { isUsed: false };

const unwrap = (entry: Registered): Listener => entry.listener ?? entry;

export function maxListenersOf(emitter: EventEmitter): number {
  return emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
}

/** `holder` names the property of the warning that points to the leaking object. */
export function warnOfLeak(
  holder: 'emitter' | 'target',
  object: object,
  type: EventName,
  count: number,
  max: number,
): void {
  const [kind, method] = holder === 'emitter' ? ['EventEmitter', 'emitter'] : ['EventTarget', 'events'];
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspection().inspect(object, { depth: -1 })}. MaxListeners is ${max}. ` +
      `Use ${method}.setMaxListeners() to increase limit`,
  );
  emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning', [holder]: object, type, count }));
}

function register(emitter: EventEmitter, type: EventName, listener: Registered, first: boolean): void {
  validateFunction(listener, 'listener');
  let table = emitter._events;
  if (table === undefined || table.newListener !== undefined) table = prepare(emitter, type, listener);
  const present = table[type];
  if (present === undefined) admit(emitter, table, type, listener);
  else joinOthers(emitter, type, present, listener, first);
}

function prepare(emitter: EventEmitter, type: EventName, listener: Registered): ListenerTable {
  if (emitter._events === undefined) startTable(emitter);
  else emitter.emit('newListener', type, unwrap(listener));
  return emitter._events;
}

function joinOthers(
  emitter: EventEmitter,
  type: EventName,
  present: Registered | Several,
  listener: Registered,
  first: boolean,
): void {
  const table = emitter._events;
  let several: Several;
  if (typeof present === 'function') {
    several = table[type] = first ? [listener, present] : [present, listener];
  } else if (first) {
    several = table[type] = withFirst(present, listener);
  } else {
    several = present;
    several.push(listener);
  }
  const max = maxListenersOf(emitter);
  if (max > 0 && several.length > max && !several.warned) {
    several.warned = true;
    warnOfLeak('emitter', emitter, type, several.length, max);
  }
}

/** The place of the newest registration of `listener`, or -1. */
function newestOf(several: Several, listener: Registered): number {
  // A wrapper is registered once, and those of an emit go from the front: searching from the back would be quadratic.
  if (listener.listener !== undefined && several[0] === listener) return 0;
  let index = several.length - 1;
  while (index >= 0 && !matches(several[index] as Registered, listener)) index--;
  return index;
}

function onceOnly(emitter: EventEmitter, type: EventName, listener: Listener): Registered {
  validateFunction(listener, 'listener');
  let spent = false;
  const onceWrapper: Registered = (...args) => {
    if (spent) return undefined;
    spent = true;
    emitter.removeListener(type, onceWrapper);
    return Reflect.apply(listener, emitter, args);
  };
  onceWrapper.listener = listener;
  return onceWrapper;
}

function unhandledError(value: unknown): unknown {
  if (value instanceof Error) return value;
  let shown: unknown;
  try {
    shown = inspection().inspect(value);
  } catch {
    shown = value;
  }
  return Object.assign(codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`), { context: value });
}

/** The two sites of an unheard 'error' event, for the report of an uncaught exception. */
export const emittedAt = new WeakMap<object, { stack?: string; emitter: string }>();

function throwUnhandled(emitter: EventEmitter, value: unknown): never {
  if (value instanceof Error) {
    const site = { emitter: emitter.constructor?.name };
    Error.captureStackTrace(site, Emitter.prototype.emit);
    emittedAt.set(value, site);
  }
  throw unhandledError(value);
}

class Emitter {
  declare _events: ListenerTable;
  declare _eventsCount: number;
  declare _maxListeners: number | undefined;
  declare [shapeMode]: TableOwner[typeof shapeMode];
  declare [capturesRejections]: boolean;

  declare static EventEmitter: typeof Emitter;
  declare static usingDomains: boolean;
  declare static readonly captureRejectionSymbol: typeof captureRejectionSymbol;
  declare static readonly errorMonitor: typeof errorMonitor;

  // biome-ignore lint/complexity/noUselessConstructor: gives the signature; `construct` below does the work
  constructor(_options?: EmitterOptions) {}

  static get captureRejections(): boolean {
    return Emitter.prototype[capturesRejections];
  }

  static set captureRejections(value: boolean) {
    validateBoolean(value, 'EventEmitter.captureRejections');
    Emitter.prototype[capturesRejections] = value;
    capturing.isUsed ||= value;
  }

  static get defaultMaxListeners(): number {
    return defaultMaxListeners;
  }

  static set defaultMaxListeners(value: number) {
    validateNumber(value, 'defaultMaxListeners', 0);
    defaultMaxListeners = value;
  }

  static init(this: Emitter, options?: EmitterOptions): void {
    // A table inherited from a prototype, as after `Sub.prototype = new EventEmitter()`, must not be shared.
    const table = this._events as ListenerTable | undefined;
    if (table === undefined || table === Object.getPrototypeOf(this)._events) {
      startTable(this);
      this._maxListeners ||= undefined;
      this[shapeMode] = false;
    } else {
      keepTable(this);
    }
    this[capturesRejections] = wantsRejections(options);
  }

  setMaxListeners(max: number): this {
    validateNumber(max, 'setMaxListeners', 0);
    this._maxListeners = max;
    return this;
  }

  getMaxListeners(): number {
    return maxListenersOf(this);
  }

  emit(type: EventName, ...args: unknown[]): boolean {
    const table = this._events as ListenerTable | undefined;
    if (type === 'error') {
      if (table?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (table?.error === undefined) throwUnhandled(this, args[0]);
    }
    const found = table?.[type];
    if (found === undefined) return false;
    if (typeof found === 'function') {
      const result = found.apply(this, args);
      if (capturing.isUsed === true && result !== undefined) rejections().watchResult(this, result, type, ...args);
      return true;
    }
    walking.push(found);
    try {
      for (let i = 0, count = found.length; i < count; i++) {
        const result = (found[i] as Registered).apply(this, args);
        if (capturing.isUsed === true && result !== undefined) rejections().watchResult(this, result, type, ...args);
      }
    } finally {
      walking.pop();
    }
    return true;
  }

  addListener(type: EventName, listener: Listener): this {
    register(this, type, listener as Registered, false);
    return this;
  }

  /** The same function as addListener; declared as a method so that subclasses can override it. */
  on(type: EventName, listener: Listener): this {
    return this.addListener(type, listener);
  }

  prependListener(type: EventName, listener: Listener): this {
    register(this, type, listener as Registered, true);
    return this;
  }

  once(type: EventName, listener: Listener): this {
    this.on(type, onceOnly(this, type, listener));
    return this;
  }

  prependOnceListener(type: EventName, listener: Listener): this {
    this.prependListener(type, onceOnly(this, type, listener));
    return this;
  }

  removeListener(type: EventName, listener: Listener): this {
    validateFunction(listener, 'listener');
    const table = this._events as ListenerTable | undefined;
    const found = table?.[type];
    if (table === undefined || found === undefined) return this;
    let removed: Registered;
    if (typeof found === 'function') {
      if (!matches(found, listener)) return this;
      removed = found;
      vacate(this, table, type);
    } else {
      const index = newestOf(found, listener as Registered);
      if (index < 0) return this;
      removed = found[index] as Registered;
      if (found.length === 1) vacate(this, table, type);
      else if (found.length === 2) table[type] = found[1 - index];
      else table[type] = without(found, index);
    }
    if (table.removeListener !== undefined) this.emit('removeListener', type, unwrap(removed));
    return this;
  }

  /** The same function as removeListener. */
  off(type: EventName, listener: Listener): this {
    return this.removeListener(type, listener);
  }

  removeAllListeners(...only: [type?: EventName]): this {
    const table = this._events as ListenerTable | undefined;
    if (table === undefined) return this;
    const isObserved = table.removeListener !== undefined;
    if (only.length === 0) {
      if (isObserved) {
        for (const type of namesOf(this)) if (type !== 'removeListener') this.removeAllListeners(type);
        this.removeAllListeners('removeListener');
      }
      startTable(this);
      this[shapeMode] = false;
      return this;
    }
    const type = only[0] as EventName;
    if (isObserved) {
      for (const entry of registeredFor(this, type).reverse()) this.removeListener(type, entry);
      return this;
    }
    // As in Node, from here on a stream's names lose their places too.
    if (this[shapeMode] === true) this[shapeMode] = undefined;
    if (table[type] !== undefined) vacate(this, table, type);
    return this;
  }

  listeners(type: EventName): Listener[] {
    const listeners: Listener[] = registeredFor(this, type);
    for (let i = 0; i < listeners.length; i++) listeners[i] = unwrap(listeners[i] as Registered);
    return listeners;
  }

  rawListeners(type: EventName): Listener[] {
    return registeredFor(this, type);
  }

  listenerCount(type: EventName, listener?: Listener): number {
    const found = this._events?.[type];
    if (found === undefined) return 0;
    if (listener === undefined || listener === null) return typeof found === 'function' ? 1 : found.length;
    if (typeof found === 'function') return matches(found, listener) ? 1 : 0;
    let count = 0;
    for (const entry of found) if (matches(entry, listener)) count++;
    return count;
  }

  eventNames(): EventName[] {
    return namesOf(this);
  }
}

/** A subclass has laid out the table, or this is its second initialisation. */
function keepTable(emitter: Emitter): void {
  emitter._maxListeners ||= undefined;
  emitter[shapeMode] ||= true;
}

function registeredFor(emitter: Emitter, type: EventName): Registered[] {
  const found = emitter._events?.[type];
  if (found === undefined) return [];
  return typeof found === 'function' ? [found] : found.slice();
}

export function wantsRejections(options: EmitterOptions | undefined): boolean {
  if (!options?.captureRejections) return capturing.isUsed === true && Emitter.prototype[capturesRejections];
  validateBoolean(options.captureRejections, 'options.captureRejections');
  capturing.isUsed = true;
  return true;
}

const construct = function EventEmitter(this: Emitter, options?: EmitterOptions): Emitter | undefined {
  const emitter = receiverOf(this, new.target);
  (EventEmitter as unknown as typeof Emitter).init.call(emitter, options);
  return emitter === this ? undefined : emitter;
};

Object.assign(Emitter.prototype, {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,
  on: Emitter.prototype.addListener,
  off: Emitter.prototype.removeListener,
});
Object.assign(Emitter.prototype, { [capturesRejections]: false });

export type EventEmitter = Emitter;
export const EventEmitter: typeof Emitter = withMembersOf(Emitter, construct, 'EventEmitter');

Object.defineProperty(EventEmitter, 'defaultMaxListeners', { configurable: false });
Object.assign(EventEmitter, { EventEmitter, usingDomains: false, captureRejectionSymbol, errorMonitor });
defineLazy(EventEmitter, {
  addAbortListener: () => abortListener().addAbortListener,
  once: () => waiting().once,
  on: () => waiting().on,
  getEventListeners: () => eitherKind().getEventListeners,
  getMaxListeners: () => eitherKind().getMaxListeners,
  listenerCount: () => eitherKind().listenerCount,
  setMaxListeners: () => eitherKind().setMaxListeners,
  EventEmitterAsyncResource: () => asyncResource().EventEmitterAsyncResource,
});
