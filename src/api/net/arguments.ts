// The positional forms of connect() and listen().

const normalized: unique symbol = Symbol('normalized');

export type Normalized<Options> = [options: Options, callback: (() => void) | null] & { [normalized]?: true };

/** A string that does not read as a port is a path. */
export function isPath(value: unknown): value is string {
  return typeof value === 'string' && !(Number(value) >= 0);
}

/** From (options), (path) or (port, host), each with an optional callback last. */
export function normalizeArgs<Options>(args: unknown[]): Normalized<Options> {
  const [first, second] = args;
  // Tracing packages wrap Socket.prototype.connect, and expect this array as its argument.
  if (Array.isArray(first) && normalized in first) return first as Normalized<Options>;
  let options: object;
  if (args.length === 0) options = {};
  else if (typeof first === 'object' && first !== null) options = first;
  else if (isPath(first)) options = { path: first };
  else options = typeof second === 'string' ? { port: first, host: second } : { port: first };
  const last = args.at(-1);
  const result = [options, typeof last === 'function' ? last : null] as Normalized<Options>;
  result[normalized] = true;
  return result;
}
