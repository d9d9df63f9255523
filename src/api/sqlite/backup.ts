// backup(): copies a database to a file while the program goes on.
import { lazy } from '../../engine/lazy.ts';
import { type BackupHandle, describe, finish, type Progress, start, step } from './backup_binding.js';
import { access } from './database.ts';
import {
  asFunction,
  asInteger,
  asOptions,
  asPath,
  asString,
  mustBe,
  option,
  sqliteError,
  wrongRange,
  wrongType,
} from './errors.ts';

const timers = lazy(() => import('../timers/timers.promises.public.ts'));

const Status = { ok: 0, busy: 5, locked: 6, done: 101 } as const;
const retryAfterMs = 5;

async function copy(begin: () => BackupHandle, rate: number, progress: unknown): Promise<number> {
  const handle = begin();
  try {
    await undefined; // the caller may be a callback of SQLite's
    for (;;) {
      const [status, totalPages, remainingPages] = await new Promise<Progress>((resolve, reject) => {
        step(handle, rate, (error, outcome) => (error ? reject(error) : resolve(outcome)));
      });
      if (status === Status.done) return totalPages;
      const kind = status & 0xff;
      if (kind === Status.busy || kind === Status.locked) await timers().default.setTimeout(retryAfterMs);
      else if (status !== Status.ok) throw sqliteError(describe(status), status, describe(status));
      else if (typeof progress === 'function') progress({ totalPages, remainingPages });
    }
  } finally {
    finish(handle);
  }
}

export function backup(sourceDb: unknown, path: unknown, given: unknown = undefined): Promise<number> {
  const link = access.linkOf(sourceDb);
  if (link === undefined) throw wrongType(mustBe('sourceDb', 'an instance of Database'));
  const file = asPath(path);
  const options = asOptions(given);
  const rate = option(options, 'rate', asInteger) ?? 100;
  if (rate < 1) throw wrongRange(mustBe('options.rate', 'a positive integer'));
  const source = option(options, 'source', asString) ?? 'main';
  const target = option(options, 'target', asString) ?? 'main';
  return copy(() => start(link.handle, source, file, target), rate, option(options, 'progress', asFunction));
}
