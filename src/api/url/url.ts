// The URL class. The parsing is in C++, and the state in a UrlRecord.

import { missingArgs } from '../../engine/errors.ts';
import { withFastProperties } from '../../engine/fast_properties.ts';
import { lazy } from '../../engine/lazy.ts';
import { cloneMethod, inspectCustom } from '../../engine/symbols.ts';
import { defineInterface, stringOf } from '../events/web_interface.ts';
import { paramsOf, reloadParams, type URLSearchParams } from './search_params.ts';
import { canParse, invalidUrl, refusedUrl, UrlRecord } from './url_record.ts';

const inspection = lazy(() => import('../util/inspect.ts'));
const objectUrls = lazy(() => import('../buffer/object_urls.ts'));

/** Only this file can pass it, to give the constructor a URL that is parsed already. */
const parsedAlready = Symbol('parsedAlready');

const optionalString = (value: unknown): string | undefined => (value === undefined ? undefined : stringOf(value));

/** Undefined for anything but an instance of this class. */
export let recordOf: (value: object) => UrlRecord | undefined;

export class URL {
  readonly #record: UrlRecord;

  static {
    recordOf = (value) => (#record in value ? value.#settled() : undefined);
  }

  constructor(input: unknown, base: unknown = undefined) {
    if (base === parsedAlready) {
      this.#record = input as UrlRecord;
      return;
    }
    if (arguments.length === 0) throw missingArgs('url');
    const text = stringOf(input);
    const baseText = optionalString(base);
    this.#record = new UrlRecord();
    if (!this.#record.parse(text, baseText)) throw invalidUrl(text, baseText);
  }

  static parse(input: unknown, base: unknown = undefined): URL | null {
    if (arguments.length === 0) throw missingArgs('url');
    const record = new UrlRecord();
    return record.parse(stringOf(input), optionalString(base)) ? new URL(record, parsedAlready) : null;
  }

  static canParse(input: unknown, base: unknown = undefined): boolean {
    if (arguments.length === 0) throw missingArgs('url');
    return canParse(stringOf(input), optionalString(base));
  }

  static createObjectURL(blob: unknown): string {
    return objectUrls().createObjectURL(blob);
  }

  static revokeObjectURL(url: unknown): void {
    if (arguments.length === 0) throw missingArgs('url');
    objectUrls().revokeObjectURL(url);
  }

  #settled(): UrlRecord {
    return this.#record.settled();
  }

  toString(): string {
    return this.#settled().href;
  }

  get href(): string {
    return this.#settled().href;
  }

  set href(value: string) {
    const record = this.#record;
    const text = `${value}`;
    if (!record.parse(text, undefined)) throw refusedUrl(text);
    reloadParams(record);
  }

  get origin(): string {
    return this.#record.origin;
  }

  get protocol(): string {
    return this.#record.protocol;
  }

  set protocol(value: string) {
    this.#record.set('protocol', `${value}`);
  }

  get username(): string {
    return this.#record.username;
  }

  set username(value: string) {
    this.#record.set('username', `${value}`);
  }

  get password(): string {
    return this.#record.password;
  }

  set password(value: string) {
    this.#record.set('password', `${value}`);
  }

  get host(): string {
    return this.#record.host;
  }

  set host(value: string) {
    this.#record.set('host', `${value}`);
  }

  get hostname(): string {
    return this.#record.hostname;
  }

  set hostname(value: string) {
    this.#record.set('hostname', `${value}`);
  }

  get port(): string {
    return this.#record.port;
  }

  set port(value: string) {
    this.#record.set('port', `${value}`);
  }

  get pathname(): string {
    return this.#record.pathname;
  }

  set pathname(value: string) {
    this.#record.set('pathname', `${value}`);
  }

  get search(): string {
    return this.#settled().search;
  }

  set search(value: string) {
    this.#record.set('search', `${value}`);
    reloadParams(this.#record);
  }

  get searchParams(): URLSearchParams {
    const record = this.#record;
    return (record.params ??= paramsOf(record));
  }

  get hash(): string {
    return this.#record.hash;
  }

  set hash(value: string) {
    this.#record.set('hash', `${value}`);
  }

  toJSON(): string {
    return this.#settled().href;
  }

  [inspectCustom](depth: number | null, options: object): unknown {
    if (depth !== null && depth < 0) return this;
    const { href, origin, protocol, username, password, host, hostname, port, pathname } = this;
    const { search, searchParams, hash } = this;
    const fields = { href, origin, protocol, username, password, host, hostname, port, pathname };
    return `${this.constructor?.name ?? 'URL'} ${inspection().inspect({ ...fields, search, searchParams, hash }, options)}`;
  }
}

defineInterface(URL);
Object.defineProperty(URL.prototype, cloneMethod, { value: null });
for (const name of ['parse', 'canParse', 'createObjectURL', 'revokeObjectURL']) {
  Object.defineProperty(URL, name, { enumerable: true });
}
withFastProperties(URL);
