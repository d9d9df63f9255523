// The array-like methods of Readable: map, filter, reduce and the rest.
import { abortedBy, codedError, outOfRange } from '../../engine/errors.ts';
import {
  type AbortSignalLike,
  validateAbortSignal,
  validateFunction,
  validateInteger,
  validateObject,
} from '../../engine/validate.ts';
import { AbortController } from '../events/abort.ts';
import { addAbortListener } from '../events/abort_listener.ts';
import { concurrentMap, type Mapper, skip } from './concurrent_map.ts';
import { finished } from './finished.ts';
import { Readable } from './readable.ts';
import { isThenable } from './status.ts';

interface Options {
  signal?: AbortSignalLike;
  concurrency?: number;
  highWaterMark?: number;
}
type Reducer = (previous: unknown, value: unknown, options: { signal: AbortSignalLike }) => unknown;

function signalOf(options: Options | undefined): AbortSignalLike | undefined {
  if (options !== undefined && options !== null) validateObject(options, 'options');
  const signal = options?.signal ?? undefined;
  validateAbortSignal(signal, 'options.signal');
  return signal;
}

function throwIfAborted(signal: AbortSignalLike | undefined): void {
  if (signal?.aborted) throw abortedBy(signal);
}

/** Calls `fn` on each chunk, and yields what `choose` makes of its result and the chunk. */
function mapped(
  stream: Readable,
  fn: Mapper,
  options: Options | undefined,
  choose?: (result: unknown, value: unknown) => unknown,
): AsyncGenerator<unknown> {
  validateFunction(fn, 'fn');
  const signal = signalOf(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  const highWaterMark = Math.floor(options?.highWaterMark ?? concurrency - 1);
  validateInteger(concurrency, 'options.concurrency', 1);
  validateInteger(highWaterMark, 'options.highWaterMark', 0);
  const limits = { signal, concurrency, backlog: highWaterMark + concurrency };
  if (!choose) return concurrentMap(stream, fn, limits);
  const mapper: Mapper = (value, context) => {
    const result = fn(value, context);
    return isThenable(result)
      ? Promise.resolve(result).then((settled) => choose(settled, value))
      : choose(result, value);
  };
  return concurrentMap(stream, mapper, limits);
}

const keepIfTrue = (result: unknown, value: unknown): unknown => (result ? value : skip);

async function firstOf(values: AsyncIterable<unknown>, fallback: unknown): Promise<unknown> {
  for await (const value of values) return value;
  return fallback;
}

function countOf(value: unknown): number {
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange('number', '>= 0', count);
  return count;
}

async function* flattened(groups: AsyncIterable<unknown>): AsyncGenerator<unknown> {
  for await (const group of groups) yield* group as AsyncIterable<unknown>;
}

async function* after(stream: Readable, count: number, signal: AbortSignalLike | undefined): AsyncGenerator<unknown> {
  throwIfAborted(signal);
  let left = count;
  for await (const value of stream) {
    throwIfAborted(signal);
    if (left-- <= 0) yield value;
  }
}

async function* upTo(stream: Readable, count: number, signal: AbortSignalLike | undefined): AsyncGenerator<unknown> {
  throwIfAborted(signal);
  let left = count;
  for await (const value of stream) {
    throwIfAborted(signal);
    if (left-- > 0) yield value;
    if (left <= 0) return;
  }
}

async function reduce(
  stream: Readable,
  reducer: Reducer,
  seed: unknown[],
  options: Options | undefined,
): Promise<unknown> {
  validateFunction(reducer, 'reducer');
  const signal = signalOf(options);
  if (signal?.aborted) {
    const error = abortedBy(signal);
    await new Promise((resolve) => finished(stream.destroy(error), resolve));
    throw error;
  }
  const controller = new AbortController();
  const context = { signal: controller.signal };
  const aborts = signal && addAbortListener(signal, () => controller.abort());
  let hasTotal = seed.length > 0;
  let [total] = seed;
  try {
    for await (const value of stream) {
      throwIfAborted(signal);
      total = hasTotal ? await reducer(total, value, context) : value;
      hasTotal = true;
    }
  } finally {
    aborts?.[Symbol.dispose]();
    controller.abort();
  }
  if (!hasTotal) throw codedError(TypeError, 'ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
  return total;
}

/** The parameters without defaults give each method its `length`. */
export const operators = {
  map(this: Readable, fn: Mapper, options?: Options): Readable {
    return Readable.from(mapped(this, fn, options));
  },
  filter(this: Readable, fn: Mapper, options?: Options): Readable {
    return Readable.from(mapped(this, fn, options, keepIfTrue));
  },
  flatMap(this: Readable, fn: Mapper, options?: Options): Readable {
    return Readable.from(flattened(mapped(this, fn, options)));
  },
  drop(this: Readable, count: unknown, options: Options | undefined = undefined): Readable {
    const signal = signalOf(options);
    return Readable.from(after(this, countOf(count), signal));
  },
  take(this: Readable, count: unknown, options: Options | undefined = undefined): Readable {
    const signal = signalOf(options);
    return Readable.from(upTo(this, countOf(count), signal));
  },
  async some(this: Readable, fn: Mapper, options: Options | undefined = undefined): Promise<unknown> {
    return firstOf(
      mapped(this, fn, options, (result) => (result ? true : skip)),
      false,
    );
  },
  async every(this: Readable, fn: Mapper, options: Options | undefined = undefined): Promise<unknown> {
    return firstOf(
      mapped(this, fn, options, (result) => (result ? skip : false)),
      true,
    );
  },
  async find(this: Readable, fn: Mapper, options?: Options): Promise<unknown> {
    return firstOf(mapped(this, fn, options, keepIfTrue), undefined);
  },
  async forEach(this: Readable, fn: Mapper, options?: Options): Promise<unknown> {
    return firstOf(
      mapped(this, fn, options, () => skip),
      undefined,
    );
  },
  reduce(this: Readable, reducer: Reducer, initial?: unknown, options?: Options): Promise<unknown> {
    return reduce(this, reducer, arguments.length > 1 ? [initial] : [], options);
  },
  async toArray(this: Readable, options?: Options): Promise<unknown[]> {
    const signal = signalOf(options);
    const values: unknown[] = [];
    for await (const value of this) {
      throwIfAborted(signal);
      values.push(value);
    }
    return values;
  },
};
