// The connection that programs hold. It can be opened again once closed, and each opening has a Link.
import { lazy } from '../../engine/lazy.ts';
import { apply, createSession } from './changes_binding.js';
import * as native from './database_binding.js';
import {
  asBoolean,
  asBytes,
  asFunction,
  asInteger,
  asObject,
  asOptions,
  asPath,
  asString,
  flag,
  internal,
  isInt32,
  mustBe,
  noOptions,
  type Options,
  option,
  wrongRange,
  wrongState,
  wrongType,
  wrongValue,
} from './errors.ts';
import { defineAggregate, defineFunction } from './functions.ts';
import { liveLimits, readLimits } from './limits.ts';
import { keepWith, Link, ownGetters, showMethods } from './link.ts';
import { Query, type Settings } from './query.ts';
import { Session } from './session.ts';
import { Statement } from './statement.ts';

const tagStore = lazy(() => import('./tag_store.ts'));
const virtualTable = lazy(() => import('./virtual_table.ts'));

/** SQLITE_DBCONFIG_*. */
const Config = {
  foreignKeys: 1002,
  loadExtension: 1005,
  defensive: 1010,
  quotedStringsInDml: 1013,
  quotedStringsInDdl: 1014,
} as const;

function readOptions(options: Options) {
  return {
    open: flag(options, 'open', true),
    readOnly: flag(options, 'readOnly'),
    foreignKeys: flag(options, 'enableForeignKeyConstraints', true),
    quotedStrings: flag(options, 'enableDoubleQuotedStringLiterals'),
    allowExtension: flag(options, 'allowExtension'),
    timeout: option(options, 'timeout', asInteger) ?? 0,
    readBigInts: flag(options, 'readBigInts'),
    returnArrays: flag(options, 'returnArrays'),
    allowBareNamedParameters: flag(options, 'allowBareNamedParameters', true),
    allowUnknownNamedParameters: flag(options, 'allowUnknownNamedParameters'),
    defensive: flag(options, 'defensive', true),
    limits: readLimits(option(options, 'limits', asObject) ?? noOptions),
  };
}

function overridden(settings: Settings, options: Options): Settings {
  return {
    returnArrays: flag(options, 'returnArrays', settings.returnArrays),
    readBigInts: flag(options, 'readBigInts', settings.readBigInts),
    allowBareNamedParameters: flag(options, 'allowBareNamedParameters', settings.allowBareNamedParameters),
    allowUnknownNamedParameters: flag(options, 'allowUnknownNamedParameters', settings.allowUnknownNamedParameters),
  };
}

/** Undefined unless the value is a Database, which must be open. */
export const access = {} as { linkOf(value: unknown): Link | undefined };

export class Database {
  readonly #path: string | Uint8Array;
  readonly #options: ReturnType<typeof readOptions>;
  #current: Link | undefined;
  #loadsExtensions = false;
  #limits: object | undefined;

  static readonly #addGetters = ownGetters<Database>({
    isOpen() {
      return this.#current !== undefined;
    },
    isTransaction() {
      return native.isTransaction(this.#link().handle);
    },
    limits() {
      return (this.#limits ??= liveLimits(() => this.#link().handle));
    },
  });

  constructor(path: unknown, options?: unknown) {
    this.#path = asPath(path);
    this.#options = readOptions(asOptions(options));
    Database.#addGetters(this);
    Reflect.set(this, Symbol.for('sqlite-type'), 'node:sqlite');
    if (this.#options.open) this.#open();
  }

  static {
    access.linkOf = (value) =>
      Object(value) === value && #current in (value as object) ? (value as Database).#link() : undefined;
  }

  #link(): Link {
    if (this.#current === undefined) throw wrongState('database is not open');
    return this.#current;
  }

  #open(): void {
    if (this.#current !== undefined) throw wrongState('database is already open');
    const options = this.#options;
    const handle = native.open(this.#path, options.readOnly, options.timeout);
    native.configure(handle, Config.foreignKeys, options.foreignKeys);
    native.configure(handle, Config.quotedStringsInDml, options.quotedStrings);
    native.configure(handle, Config.quotedStringsInDdl, options.quotedStrings);
    native.configure(handle, Config.defensive, options.defensive);
    native.configure(handle, Config.loadExtension, options.allowExtension);
    for (const [which, value] of options.limits.entries()) if (value >= 0) native.limit(handle, which, value);
    this.#loadsExtensions = options.allowExtension;
    this.#current = new Link(handle, this);
  }

  #close(): void {
    this.#link().close();
    this.#current = undefined;
  }

  open(): void {
    this.#open();
  }

  close(): void {
    this.#close();
  }

  prepare(sql: unknown, given?: unknown): Statement {
    const link = this.#link();
    const text = asString(sql, 'sql');
    if (given === undefined) return new Statement(internal, new Query(link, text, this.#options, false));
    const options = asOptions(given);
    const settings = overridden(this.#options, options);
    return new Statement(internal, new Query(link, text, settings, flag(options, 'persistent')));
  }

  exec(sql: unknown): void {
    native.exec(this.#link().ready(), asString(sql, 'sql'));
  }

  function(name: unknown, ...rest: unknown[]): void {
    const [options, callback] = rest.length < 2 ? [noOptions, rest[0]] : rest;
    defineFunction(this.#link(), asString(name, 'name'), options, callback);
  }

  createTagStore(maxSize: unknown = 1000): object {
    this.#link();
    if (!isInt32(maxSize) || maxSize < 1) {
      throw (typeof maxSize === 'number' ? wrongRange : wrongType)(mustBe('maxSize', 'a positive integer'));
    }
    const source = { database: this, settings: this.#options, link: () => this.#link() };
    return new (tagStore().SQLTagStore)(internal, source, maxSize);
  }

  location(dbName: unknown = 'main'): string | null {
    return native.location(this.#link().handle, asString(dbName, 'dbName'));
  }

  aggregate(name: unknown, options: unknown): void {
    defineAggregate(this.#link(), asString(name, 'name'), options);
  }

  createSession(given?: unknown): Session {
    const link = this.#link();
    const options = asOptions(given);
    const table = option(options, 'table', asString);
    const handle = createSession(link.ready(), option(options, 'db', asString) ?? 'main', table || undefined);
    return new Session(internal, keepWith(handle, link), () => this.#link());
  }

  applyChangeset(changeset: unknown, given?: unknown): boolean {
    const link = this.#link();
    const bytes = asBytes(changeset, 'changeset');
    const options = asOptions(given);
    const onConflict = option(options, 'onConflict', asFunction);
    const filter = option(options, 'filter', asFunction);
    return apply(link.ready(), bytes, filter, onConflict);
  }

  enableLoadExtension(allow: unknown): void {
    const { handle } = this.#link();
    const isOn = asBoolean(allow, 'allow');
    if (isOn && !this.#options.allowExtension) {
      throw wrongState('Cannot enable extension loading because it was disabled at database creation.');
    }
    native.configure(handle, Config.loadExtension, isOn);
    this.#loadsExtensions = isOn;
  }

  enableDefensive(active: unknown): void {
    native.configure(this.#link().handle, Config.defensive, asBoolean(active, 'active'));
  }

  loadExtension(path: unknown, entryPoint?: unknown): void {
    const link = this.#link();
    if (!this.#loadsExtensions) throw wrongState('extension loading is not allowed');
    native.loadExtension(link.ready(), asString(path, 'path'), typeof entryPoint === 'string' ? entryPoint : undefined);
  }

  serialize(dbName: unknown = 'main'): Uint8Array {
    return native.serialize(this.#link().ready(), asString(dbName, 'dbName'));
  }

  deserialize(buffer: unknown, options?: unknown): void {
    const link = this.#link();
    const bytes = asBytes(buffer, 'buffer');
    if (bytes.length === 0) throw wrongValue('The "buffer" argument must not be empty.');
    const dbName = option(asOptions(options), 'dbName', asString) ?? 'main';
    link.epoch = {};
    native.deserialize(link.ready(), bytes, dbName);
  }

  setAuthorizer(callback: unknown): void {
    const link = this.#link();
    if (callback !== null && typeof callback !== 'function') throw wrongType(mustBe('callback', 'a function or null'));
    native.setAuthorizer(link.handle, callback);
    link.callbacks.set('authorizer', callback);
  }

  createModule(name: unknown, options: unknown): void {
    virtualTable().createModule(this.#link(), asString(name, 'name'), options);
  }

  [Symbol.dispose](): void {
    if (this.#current !== undefined) this.#close();
  }
}
showMethods(Database);
