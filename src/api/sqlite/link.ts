// A database from its opening to its closing: what its statements, sessions and functions share.
import { atExit } from '../../engine/lifecycle.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { close, closeFiles, type DatabaseHandle, setListener } from './database_binding.js';

const queries = channel('sqlite.db.query');

atExit(closeFiles);

/** Whoever has the handle, even C++ during a call, then keeps `kept` from being collected. */
export function keepWith<Handle extends object>(handle: Handle, kept: object): Handle {
  (handle as { kept?: object }).kept = kept;
  return handle;
}

export class Link {
  readonly handle: DatabaseHandle;
  readonly #publish: (sql: string, duration: number) => void;
  #isListening = false;
  /** False once closed, and for a database of the runtime's own. */
  isPublished = true;
  /** Replaced whenever all the statements are finalized. */
  epoch = {};
  /** C++ refers to the program's functions weakly. Each is here until another takes its key. */
  readonly callbacks = new Map<unknown, unknown>();

  constructor(handle: DatabaseHandle, database: object) {
    this.handle = keepWith(handle, this);
    this.#publish = (sql, duration) => queries.publish({ __proto__: null, sql, database, duration });
  }

  /** Before anything that runs SQL. Timing queries has a cost, so it is on only while the channel has subscribers. */
  ready(): DatabaseHandle {
    if (queries.hasSubscribers !== this.#isListening && this.isPublished) {
      setListener(this.handle, this.#isListening ? null : this.#publish);
      this.#isListening = !this.#isListening;
    }
    return this.handle;
  }

  close(): void {
    close(this.handle);
    this.isPublished = false;
    this.callbacks.clear();
  }
}

/** Node's methods here are enumerable, and wrappers copy them with for...in. */
export function showMethods(Class: { prototype: object }): void {
  for (const name of Object.getOwnPropertyNames(Class.prototype)) {
    if (name !== 'constructor') Object.defineProperty(Class.prototype, name, { enumerable: true });
  }
}

/** Node's getters here are each instance's own. */
export function ownGetters<This>(getters: Record<string, (this: This) => unknown>): (instance: This) => void {
  const entries = Object.entries(getters).map(([name, get]) => ({ name, descriptor: { get, enumerable: true } }));
  return (instance) => {
    for (const { name, descriptor } of entries) Object.defineProperty(instance, name, descriptor);
  };
}
