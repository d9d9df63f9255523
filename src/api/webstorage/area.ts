// What a Storage holds, in a SQLite file that Node can use too, even at the same time. The names in the schema, the
// UTF-16 of keys and values, and the triggers that keep the total are all that format's.
import { Buffer } from '../buffer/buffer.ts';
import { QuotaExceededError } from '../events/dom_exception.ts';
import { access, Database } from '../sqlite/database.ts';
import type { Link } from '../sqlite/link.ts';

const sizeOf = (row: string) => `(octet_length(${row}.key) + octet_length(${row}.value))`;

const trigger = (change: string, growth: string) => `
  CREATE TRIGGER IF NOT EXISTS nodejs_quota_${change} AFTER ${change} ON nodejs_webstorage BEGIN
    UPDATE nodejs_webstorage_state SET total_size = total_size + ${growth};
    ${change === 'delete' ? '' : "SELECT RAISE(ABORT, 'QuotaExceeded') FROM nodejs_webstorage_state WHERE total_size > max_size;"}
  END;`;

const setUp = `
  PRAGMA encoding = 'UTF-16le';
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  BEGIN IMMEDIATE;
  CREATE TABLE IF NOT EXISTS nodejs_webstorage(key BLOB NOT NULL PRIMARY KEY, value BLOB NOT NULL) STRICT;
  CREATE TABLE IF NOT EXISTS nodejs_webstorage_state(
    max_size INTEGER NOT NULL DEFAULT 10485760,
    total_size INTEGER NOT NULL,
    schema_version INTEGER NOT NULL DEFAULT 0,
    single_row_ INTEGER NOT NULL DEFAULT 1 CHECK(single_row_ = 1) PRIMARY KEY
  ) STRICT;
  ${trigger('insert', sizeOf('NEW'))}
  ${trigger('update', `${sizeOf('NEW')} - ${sizeOf('OLD')}`)}
  ${trigger('delete', `-${sizeOf('OLD')}`)}
  INSERT OR IGNORE INTO nodejs_webstorage_state(total_size, schema_version) VALUES (0, 1);
  COMMIT;`;

const waitForOthersMs = 3000;
const encode = (text: string) => Buffer.from(text, 'utf16le');
const decode = ([bytes]: Uint8Array[]) => Buffer.from(bytes.buffer).toString('utf16le');

function open(path: string) {
  const db = new Database(path, { timeout: waitForOthersMs, returnArrays: true, open: false });
  try {
    db.open();
    (access.linkOf(db) as Link).isPublished = false;
    db.exec(setUp);
    const [version] = db.prepare('SELECT schema_version FROM nodejs_webstorage_state').get() as number[];
    if (version > 1) throw new Error(`${path} is in a newer format of localStorage`);
  } catch (error) {
    db[Symbol.dispose]();
    throw Object.assign(error as Error, { code: 'ERR_INVALID_STATE' });
  }
  return {
    count: db.prepare('SELECT count(*) FROM nodejs_webstorage'),
    keys: db.prepare('SELECT key FROM nodejs_webstorage ORDER BY key LIMIT ? OFFSET ?'),
    get: db.prepare('SELECT value FROM nodejs_webstorage WHERE key = ?'),
    set: db.prepare('INSERT INTO nodejs_webstorage VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value'),
    remove: db.prepare('DELETE FROM nodejs_webstorage WHERE key = ?'),
    clear: db.prepare('DELETE FROM nodejs_webstorage'),
  };
}

export class Area {
  readonly #statements: ReturnType<typeof open>;

  constructor(path: string) {
    this.#statements = open(path);
  }

  count(): number {
    return (this.#statements.count.get() as number[])[0];
  }

  keys(most = -1, first = 0): string[] {
    return (this.#statements.keys.all(most, first) as Uint8Array[][]).map(decode);
  }

  get(key: string): string | undefined {
    const row = this.#statements.get.get(encode(key)) as Uint8Array[] | undefined;
    return row && decode(row);
  }

  set(key: string, value: string): void {
    try {
      this.#statements.set.run(encode(key), encode(value));
    } catch (error) {
      if ((error as Error).message !== 'QuotaExceeded') throw error;
      throw new QuotaExceededError('Setting the value exceeded the quota');
    }
  }

  remove(key: string): void {
    this.#statements.remove.run(encode(key));
  }

  clear(): void {
    this.#statements.clear.run();
  }
}
