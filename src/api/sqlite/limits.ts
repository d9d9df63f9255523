// SQLite's limits by name.
import { inspectCustom } from '../../engine/symbols.ts';
import { type DatabaseHandle, limit } from './database_binding.js';
import { asInteger, isInt32, mustBe, type Options, wrongRange, wrongType } from './errors.ts';

/** In the order of SQLITE_LIMIT_*. */
const names =
  'length sqlLength column exprDepth compoundSelect vdbeOp functionArg attach likePatternLength variableNumber triggerDepth'.split(
    ' ',
  );

/** A value for each limit; one that is negative changes nothing. */
export function readLimits(limits: Options): number[] {
  return names.map((name) => {
    const given = limits[name];
    if (given === undefined) return -1;
    const value = asInteger(given, `options.limits.${name}`);
    if (value < 0) throw wrongRange(mustBe(`options.limits.${name}`, 'non-negative'));
    return value;
  });
}

export function liveLimits(handle: () => DatabaseHandle): object {
  const limits = {};
  for (const [which, name] of names.entries()) {
    Object.defineProperty(limits, name, {
      enumerable: true,
      get: () => limit(handle(), which, -1),
      set(given: unknown) {
        const database = handle();
        const value = given === Infinity ? 2 ** 31 - 1 : given;
        if (!isInt32(value)) throw wrongType('Limit value must be a non-negative integer or Infinity.');
        if (value < 0) throw wrongRange('Limit value must be non-negative.');
        limit(database, which, value);
      },
    });
  }
  return Object.defineProperty(limits, inspectCustom, { value: () => ({ ...limits }) });
}
