// URLSearchParams, and its link with the URL that it may belong to.
import { codedError, invalidThis, missingArgs } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { cloneMethod, inspectCustom } from '../../engine/symbols.ts';
import { validateFunction } from '../../engine/validate.ts';
import { defineInterface, stringOf } from '../events/web_interface.ts';
import { enumerableKeys } from '../util/intrinsics.ts';
import { findInForm, type PairList, parseForm } from './form_encoding.ts';
import { asForm, writeFields } from './form_writer.ts';
import type { UrlRecord } from './url_record.ts';

const util = lazy(() => import('../util/inspect.ts'));

interface InspectOptions {
  depth: number | null;
  breakLength: number;
  stylize(text: string, style: string): string;
}

const wellFormed = (value: unknown): string => stringOf(value).toWellFormed();
const isObject = (value: unknown): value is Record<PropertyKey, unknown> =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

function listFromPairs(pairs: Iterable<unknown>): PairList {
  const list: PairList = [];
  for (const pair of pairs) {
    const iterable = isObject(pair) && typeof pair[Symbol.iterator] === 'function';
    const items: unknown[] = Array.isArray(pair) ? pair : iterable ? [...(pair as unknown as Iterable<unknown>)] : [];
    if (items.length !== 2) {
      throw codedError(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
    }
    list.push(wellFormed(items[0]), wellFormed(items[1]));
  }
  return list;
}

function listFromRecord(record: Record<PropertyKey, unknown>): PairList {
  const list: PairList = [];
  let mayRepeat = false;
  for (const key of enumerableKeys(record)) {
    const name = wellFormed(key);
    mayRepeat ||= name !== key;
    list.push(name, wellFormed(record[key]));
  }
  // Two keys become one name if they differ only in lone surrogates.
  return mayRepeat ? [...new Map(pairsOf(list))].flat() : list;
}

function listFrom(init: unknown): PairList {
  if (!isObject(init)) {
    const text = wellFormed(init);
    return parseForm(text, text.startsWith('?') ? 1 : 0, text.length);
  }
  const iterate = init[Symbol.iterator];
  if (iterate === undefined || iterate === null) return listFromRecord(init);
  if (iterate === ownIterator && isParams(init)) return listOf(init).slice();
  if (typeof iterate !== 'function')
    throw codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable');
  return listFromPairs(init as unknown as Iterable<unknown>);
}

/** Removes the pairs from index `first` on that have the name, and the value if one is given. */
function removePairs(list: PairList, first: number, name: string, value?: string): void {
  let kept = first;
  for (let i = first; i < list.length; i += 2) {
    if (list[i] === name && (value === undefined || list[i + 1] === value)) continue;
    list[kept++] = list[i] as string;
    list[kept++] = list[i + 1] as string;
  }
  while (list.length > kept) list.pop(); // setting `length` is a call into V8's runtime
}

/** The index of the first pair that has the name, and the value if one is given; or -1. */
function findPair(list: PairList, name: string, value?: string): number {
  for (let i = 0; i < list.length; i += 2) {
    if (list[i] === name && (value === undefined || list[i + 1] === value)) return i;
  }
  return -1;
}

function pairsOf(list: PairList): [string, string][] {
  const pairs: [string, string][] = [];
  for (let i = 0; i < list.length; i += 2) pairs.push([list[i] as string, list[i + 1] as string]);
  return pairs;
}

/** A stable merge sort by name. Array's own would make an array of each pair, and a call for each comparison. */
function sortPairs(list: PairList, start = 0, end = list.length, spare: PairList = []): void {
  if (end - start <= 2) return;
  const middle = start + (((end - start) >>> 2) << 1);
  sortPairs(list, start, middle, spare);
  sortPairs(list, middle, end, spare);
  const size = middle - start;
  for (let i = 0; i < size; i++) spare[i] = list[start + i] as string;
  for (let left = 0, right = middle, to = start; left < size; to += 2) {
    const takesRight = right < end && (list[right] as string) < (spare[left] as string);
    list[to] = (takesRight ? list[right++] : spare[left++]) as string;
    list[to + 1] = (takesRight ? list[right++] : spare[left++]) as string;
  }
}

export let paramsOf: (url: UrlRecord) => URLSearchParams;
/** After the URL's query was replaced. */
export let reloadParams: (url: UrlRecord) => void;
let isParams: (value: unknown) => value is URLSearchParams;
let listOf: (params: URLSearchParams) => PairList;

function checkReceiver(value: unknown): void {
  if (!isParams(value)) throw invalidThis('URLSearchParams');
}

export class URLSearchParams {
  #list: PairList | undefined;
  #url: UrlRecord | undefined;
  /** A few lookups in a URL's query are cheaper than making the list. */
  #scansLeft = 3;

  static {
    paramsOf = (url) => {
      const params = new URLSearchParams();
      params.#url = url;
      return params;
    };
    reloadParams = (url) => {
      url.pendingQuery = undefined;
      if (url.params !== undefined) url.params.#list = undefined;
    };
    isParams = (value): value is URLSearchParams => typeof value === 'object' && value !== null && #list in value;
    // A URL's query is parsed when it is first needed.
    listOf = (params) => {
      checkReceiver(params);
      const url = params.#url;
      return (params.#list ??= url === undefined ? [] : parseForm(url.href, url.queryStart + 1, url.fragmentStart));
    };
  }

  constructor(init: unknown = undefined) {
    if (init !== undefined) this.#list = listFrom(init);
  }

  #changed(): void {
    if (this.#url !== undefined) this.#url.pendingQuery = this.#list;
  }

  get size(): number {
    return listOf(this).length / 2;
  }

  append(name: unknown, value: unknown): void {
    checkReceiver(this);
    if (arguments.length < 2) throw missingArgs('name', 'value');
    const key = wellFormed(name);
    const text = wellFormed(value);
    listOf(this).push(key, text);
    this.#changed();
  }

  delete(name: unknown, value: unknown = undefined): void {
    checkReceiver(this);
    if (arguments.length < 1) throw missingArgs('name');
    const key = wellFormed(name);
    const text = value === undefined ? undefined : wellFormed(value);
    removePairs(listOf(this), 0, key, text);
    this.#changed();
  }

  get(name: unknown): string | null {
    checkReceiver(this);
    if (arguments.length < 1) throw missingArgs('name');
    const key = wellFormed(name);
    const url = this.#url;
    if (url !== undefined && this.#list === undefined && this.#scansLeft-- > 0) {
      return findInForm(url.href, url.queryStart + 1, url.fragmentStart, key);
    }
    const list = listOf(this);
    const index = findPair(list, key);
    return index < 0 ? null : (list[index + 1] as string);
  }

  getAll(name: unknown): string[] {
    const list = listOf(this);
    if (arguments.length < 1) throw missingArgs('name');
    const key = wellFormed(name);
    const values: string[] = [];
    for (let i = 0; i < list.length; i += 2) if (list[i] === key) values.push(list[i + 1] as string);
    return values;
  }

  has(name: unknown, value: unknown = undefined): boolean {
    const list = listOf(this);
    if (arguments.length < 1) throw missingArgs('name');
    return findPair(list, wellFormed(name), value === undefined ? undefined : wellFormed(value)) >= 0;
  }

  set(name: unknown, value: unknown): void {
    checkReceiver(this);
    if (arguments.length < 2) throw missingArgs('name', 'value');
    const key = wellFormed(name);
    const text = wellFormed(value);
    const list = listOf(this);
    const index = findPair(list, key);
    if (index < 0) {
      list.push(key, text);
    } else {
      list[index + 1] = text;
      removePairs(list, index + 2, key);
    }
    this.#changed();
  }

  sort(): void {
    sortPairs(listOf(this));
    this.#changed();
  }

  entries(): ParamsIterator<[string, string]> {
    return new ParamsIterator<[string, string]>(this, 'entry');
  }

  forEach(callback: (value: string, name: string, params: this) => void, thisArg: unknown = undefined): void {
    let list = listOf(this);
    validateFunction(callback, 'callback');
    for (let i = 0; i < list.length; i += 2, list = listOf(this)) {
      callback.call(thisArg, list[i + 1] as string, list[i] as string, this);
    }
  }

  keys(): ParamsIterator<string> {
    return new ParamsIterator<string>(this, 'name');
  }

  values(): ParamsIterator<string> {
    return new ParamsIterator<string>(this, 'value');
  }

  toString(): string {
    return writeFields(listOf(this), asForm);
  }

  [inspectCustom](depth: number | null, options: InspectOptions): string {
    const pairs = pairsOf(listOf(this));
    if (depth !== null && depth < 0) return options.stylize('[Object]', 'special');
    const show = (colors: object) => pairs.map((pair) => pair.map((text) => util().inspect(text, colors)).join(' => '));
    const entries = show(options);
    const { name } = this.constructor;
    if (entries.length === 0) return `${name} {}`;
    const fits = show({ ...options, colors: false }).join(', ').length <= options.breakLength;
    return fits ? `${name} { ${entries.join(', ')} }` : `${name} {\n  ${entries.join(',\n  ')} }`;
  }

  declare [Symbol.iterator]: () => ParamsIterator<[string, string]>;
}

type Yield = 'entry' | 'name' | 'value';

class ParamsIterator<T> {
  readonly #params: URLSearchParams;
  readonly #yields: Yield;
  #index = 0;

  constructor(params: URLSearchParams, yields: Yield) {
    checkReceiver(params);
    this.#params = params;
    this.#yields = yields;
  }

  #pick(name: string, value: string): T {
    return (this.#yields === 'entry' ? [name, value] : this.#yields === 'name' ? name : value) as T;
  }

  static #check(value: unknown): void {
    if (typeof value !== 'object' || value === null || !(#index in value)) throw invalidThis('URLSearchParamsIterator');
  }

  next(): IteratorResult<T, undefined> {
    ParamsIterator.#check(this);
    const list = listOf(this.#params);
    const done = this.#index >= list.length;
    // One literal, which V8 can then do without.
    const value = done ? undefined : this.#pick(list[this.#index++] as string, list[this.#index++] as string);
    return { value, done } as IteratorResult<T, undefined>;
  }

  [inspectCustom](depth: number | null, options: InspectOptions): string {
    ParamsIterator.#check(this);
    if (depth !== null && depth < 0) return options.stylize('[Object]', 'special');
    const rest = pairsOf(listOf(this.#params).slice(this.#index)).map(([name, value]) => this.#pick(name, value));
    const entries = rest.map((item) => util().inspect(item, options));
    const fits = !util().inspect(rest, options).includes('\n');
    return `URLSearchParams Iterator {${fits ? ' ' : '\n  '}${entries.join(fits ? ', ' : ',\n  ')} }`;
  }
}

const ownIterator: unknown = URLSearchParams.prototype.entries;

defineInterface(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, cloneMethod, { value: null });
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: ownIterator,
  writable: true,
  configurable: true,
});
defineInterface({ name: 'URLSearchParams Iterator', prototype: ParamsIterator.prototype });
Object.setPrototypeOf(ParamsIterator.prototype, Iterator.prototype);
Reflect.deleteProperty(ParamsIterator.prototype, 'constructor');
