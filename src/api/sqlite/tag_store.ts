// Tagged templates as prepared statements, of which the most recently used are kept.
import { checkInternal, wrongType, wrongValue } from './errors.ts';
import { type Link, ownGetters, showMethods } from './link.ts';
import { Query, type Settings } from './query.ts';
import { hasNames, parameterNames } from './statement_binding.js';

interface Entry {
  query: Query;
  /** A statement does not outlive its link's epoch. */
  epoch: object;
  valueCount: number;
}

interface Source {
  database: object;
  settings: Settings;
  link(): Link;
}

/** A template literal gives the same frozen array each time, so its text is joined once. */
const texts = new WeakMap<object, string>();

function textOf(parts: unknown): string {
  if (!Array.isArray(parts)) throw wrongType('First argument must be an array of strings (template literal).');
  let text = texts.get(parts);
  if (text !== undefined) return text;
  text = '';
  for (let i = 0; i < parts.length; i++) {
    const part: unknown = parts[i];
    if (typeof part !== 'string') throw wrongType('Template literal parts must be strings.');
    text += i === 0 ? part : `?${part}`;
  }
  if (Object.isFrozen(parts)) texts.set(parts, text);
  return text;
}

export class SQLTagStore {
  readonly #source: Source;
  readonly #capacity: number;
  /** The least recently used comes first. */
  readonly #entries = new Map<string, Entry>();
  #latest: Entry | undefined;

  static readonly #addGetters = ownGetters<SQLTagStore>({
    capacity() {
      return this.#capacity;
    },
    db() {
      return this.#source.database;
    },
    size() {
      return this.#entries.size;
    },
  });

  constructor(key: symbol, source: Source, capacity: number) {
    checkInternal(key);
    this.#source = source;
    this.#capacity = capacity;
    SQLTagStore.#addGetters(this);
  }

  #queryFor(parts: unknown, values: unknown[]): Query {
    const link = this.#source.link();
    const text = textOf(parts);
    let entry = this.#entries.get(text);
    if (entry?.epoch !== link.epoch) {
      const query = new Query(link, text, this.#source.settings, true);
      const valueCount = hasNames(query.handle) ? -1 : parameterNames(query.handle).length;
      entry = { query, epoch: link.epoch, valueCount };
    }
    if (entry.valueCount !== values.length) {
      throw wrongValue('SQLite parameters must be bound using template literal placeholders.');
    }
    if (entry !== this.#latest) {
      this.#entries.delete(text);
      this.#entries.set(text, (this.#latest = entry));
      if (this.#entries.size > this.#capacity) this.#entries.delete(this.#entries.keys().next().value as string);
    }
    return entry.query;
  }

  get(parts: unknown, ...values: unknown[]): object | undefined {
    return this.#queryFor(parts, values).get(values);
  }

  all(parts: unknown, ...values: unknown[]): object[] {
    return this.#queryFor(parts, values).all(values);
  }

  iterate(parts: unknown, ...values: unknown[]): object {
    return this.#queryFor(parts, values).iterate(values);
  }

  run(parts: unknown, ...values: unknown[]): object {
    return this.#queryFor(parts, values).run(values);
  }

  clear(): void {
    this.#entries.clear();
  }
}
showMethods(SQLTagStore);
