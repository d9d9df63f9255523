// The fields behind a Headers object, with no checks. Most lists are never read, so one that comes from the network,
// or that holds only a body's type, is not built until someone asks.
import { FieldList, type FieldName, fieldName, tryFieldName } from '../http/fields.ts';
import type { Head } from '../http/head.ts';

export type Pair<Value = string> = readonly [name: string, value: Value];

const appendTo = (list: HeaderList, key: string, value: string): void => list.append(fieldName(key), value);
const byName = (one: Pair, other: Pair): number => (one[0] === other[0] ? 0 : one[0] < other[0] ? -1 : 1);
const noCookies: readonly string[] = [];
/** For a short list, the set-up of Array's sort costs more than all the comparisons. */
const mostSortedByInsertion = 24;

function sortByName(pairs: Pair[]): Pair[] {
  if (pairs.length > mostSortedByInsertion) return pairs.sort(byName);
  for (let next = 1; next < pairs.length; next++) {
    const pair = pairs[next] as Pair;
    let at = next;
    for (; at > 0 && (pairs[at - 1] as Pair)[0] > pair[0]; at--) pairs[at] = pairs[at - 1] as Pair;
    pairs[at] = pair;
  }
  return pairs;
}

/** From names and values in turn. A name that is no token, such as a pseudo-header's, is left out. */
export function listOfFields(texts: readonly string[]): HeaderList {
  const list = new HeaderList();
  for (let i = 0; i < texts.length; i += 2) {
    const name = tryFieldName((texts[i] as string).toLowerCase());
    if (name !== undefined) list.append(name, texts[i + 1] as string);
  }
  return list;
}

export class HeaderList {
  /** The head to read the fields from, or else the content type. */
  #unread: Head | string | undefined;
  #fields: FieldList<string> | undefined = undefined;
  #cookies: string[] | undefined = undefined;
  #sorted: Pair[] | undefined = undefined;
  immutable = false;

  constructor(unread?: Head | string) {
    this.#unread = unread;
  }

  /** Repeats are joined, under the name as it was first written. */
  get fields(): FieldList<string> {
    return this.#fields ?? this.#build();
  }

  #build(): FieldList<string> {
    const unread = this.#unread;
    this.#unread = undefined;
    this.#fields = new FieldList();
    if (typeof unread === 'string') appendTo(this, 'content-type', unread);
    else unread?.forEachField<HeaderList>(this, appendTo);
    return this.#fields;
  }

  get isEmpty(): boolean {
    return this.#unread === undefined && !this.#fields?.first;
  }

  get cookies(): readonly string[] {
    return this.has('set-cookie') ? (this.#cookies as string[]) : noCookies;
  }

  /** Builds nothing for a head that has none. */
  get contentCodings(): string | undefined {
    const isAbsent = typeof this.#unread === 'object' && !this.#unread.hasContentCoding;
    return isAbsent ? undefined : this.get('content-encoding');
  }

  /** A key is a name in lower case. */
  has(key: string): boolean {
    return this.fields.find(key) !== undefined;
  }

  get(key: string): string | undefined {
    return this.fields.find(key)?.value;
  }

  append(name: FieldName, value: string): void {
    const { fields } = this;
    const key = name.lower;
    const old = fields.find(key);
    if (old === undefined) fields.add(name, value);
    else old.value += (key === 'cookie' ? '; ' : ', ') + value;
    if (key === 'set-cookie') (this.#cookies ??= []).push(value);
    this.#sorted = undefined;
  }

  set(name: FieldName, value: string): void {
    this.fields.set(name, value);
    if (name.lower === 'set-cookie') this.#cookies = [value];
    this.#sorted = undefined;
  }

  delete(key: string): void {
    this.fields.remove(key);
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
    for (let field = this.#fields?.first; field; field = field.next) copy.fields.add(field.name, field.value);
    copy.#cookies = this.#cookies?.slice();
    return copy;
  }

  /** Names and values in turn: as they were sent, unless the list has been read. */
  rawFields(): string[] {
    return typeof this.#unread === 'object' ? this.#unread.rawFields() : this.sorted().flat();
  }

  /** As iteration shows them: by name, with each Set-Cookie apart. */
  sorted(): readonly Pair[] {
    if (this.#sorted !== undefined) return this.#sorted;
    const pairs: Pair[] = [];
    for (let field = this.fields.first; field !== null; field = field.next) {
      const key = field.name.lower;
      if (key === 'set-cookie') for (const cookie of this.cookies) pairs.push([key, cookie]);
      else pairs.push([key, field.value]);
    }
    return (this.#sorted = sortByName(pairs));
  }
}
