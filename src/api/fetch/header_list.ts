// The fields behind a Headers object, with no checks. Most lists are never read, so one that comes from the network,
// or that holds only a body's type, is not built until someone asks.
import type { Head } from '../http/head.ts';

/** Never changed, so that copies of a list can share it. */
export interface Field {
  /** As it was first written. */
  readonly name: string;
  readonly value: string;
}

export type Pair<Value = string> = readonly [name: string, value: Value];

const appendTo = (list: HeaderList, key: string, value: string): void => list.append(key, key, value);
const noCookies: readonly string[] = [];

export class HeaderList {
  /** The head to read the fields from, or else the content type. */
  #unread: Head | string | undefined;
  #fields: Map<string, Field> | undefined = undefined;
  #cookies: string[] | undefined = undefined;
  #sorted: Pair[] | undefined = undefined;
  immutable = false;

  constructor(unread?: Head | string) {
    this.#unread = unread;
  }

  /** By lower-case name, in the order of insertion. */
  get fields(): Map<string, Field> {
    return this.#fields ?? this.#build();
  }

  #build(): Map<string, Field> {
    const unread = this.#unread;
    this.#unread = undefined;
    this.#fields = new Map();
    if (typeof unread === 'string') appendTo(this, 'content-type', unread);
    else unread?.forEachField<HeaderList>(this, appendTo);
    return this.#fields;
  }

  get isEmpty(): boolean {
    return this.#unread === undefined && !this.#fields?.size;
  }

  get cookies(): readonly string[] {
    return this.has('set-cookie') ? (this.#cookies as string[]) : noCookies;
  }

  /** A false answer is certain, and builds nothing. `line` matches the field in a head. */
  mayHave(line: RegExp): boolean {
    return typeof this.#unread !== 'object' || line.test(this.#unread.text);
  }

  has(key: string): boolean {
    return this.fields.has(key);
  }

  get(key: string): string | undefined {
    return this.fields.get(key)?.value;
  }

  append(key: string, name: string, value: string): void {
    const { fields } = this;
    const old = fields.get(key);
    if (old === undefined) fields.set(key, { name, value });
    else fields.set(key, { name: old.name, value: old.value + (key === 'cookie' ? '; ' : ', ') + value });
    if (key === 'set-cookie') (this.#cookies ??= []).push(value);
    this.#sorted = undefined;
  }

  set(key: string, name: string, value: string): void {
    this.fields.set(key, { name, value });
    if (key === 'set-cookie') this.#cookies = [value];
    this.#sorted = undefined;
  }

  delete(key: string): void {
    this.fields.delete(key);
    if (key === 'set-cookie') this.#cookies = undefined;
    this.#sorted = undefined;
  }

  setDefaultType(type: string | undefined): void {
    if (type === undefined) return;
    if (this.#fields === undefined && this.#unread === undefined) this.#unread = type;
    else if (!this.has('content-type')) appendTo(this, 'content-type', type);
  }

  /** The copy may be changed. */
  copy(): HeaderList {
    const copy = new HeaderList(this.#unread);
    copy.#fields = this.#fields && new Map(this.#fields);
    copy.#cookies = this.#cookies?.slice();
    return copy;
  }

  /** As iteration shows them: by name, with each Set-Cookie apart. */
  sorted(): readonly Pair[] {
    if (this.#sorted !== undefined) return this.#sorted;
    const { fields } = this;
    const pairs: Pair[] = [];
    for (const key of [...fields.keys()].sort()) {
      if (key === 'set-cookie') for (const cookie of this.cookies) pairs.push([key, cookie]);
      else pairs.push([key, (fields.get(key) as Field).value]);
    }
    return (this.#sorted = pairs);
  }
}
