// Errors in Node's shape. The ones that every API throws are here; an API makes its own with codedError.

type Inspect = (value: unknown, options?: { depth: number }) => string;
let inspect: Inspect;

/** Messages show values as util.inspect does, which lives in a higher layer. */
export function showValuesWith(inspector: Inspect): void {
  inspect = inspector;
}

export type CodedError = Error & { code: string };
type ErrorClass = new (message: string) => Error;

function codedToString(this: CodedError): string {
  return `${this.name} [${this.code}]: ${this.message}`;
}

export function hasCodedHeading(error: object): boolean {
  return (
    Object.hasOwn(error, 'toString') && Object.getOwnPropertyDescriptor(error, 'toString')?.value === codedToString
  );
}

const { captureStackTrace } = Error;

function withCode(error: Error, code: string): CodedError {
  Object.defineProperty(error, 'toString', { value: codedToString, writable: true, configurable: true });
  return Object.assign(error, { code });
}

/** An error with `code`, whose stack opens "TypeError [CODE]: message" and starts at the caller. */
export function codedError(Class: ErrorClass, code: string, message: string): CodedError {
  // The constructor reads no stack, so that it is captured only once.
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, 'stackTraceLimit', 0);
  const error = new Class(message);
  Reflect.set(Error, 'stackTraceLimit', limit);
  captureStackTrace(error, codedError);
  return withCode(error, code);
}

/** "a", "a or b", "a, b, or c". */
export function listOf(items: readonly string[], conjunction: 'and' | 'or'): string {
  if (items.length < 3) return items.join(` ${conjunction} `);
  return `${items.slice(0, -1).join(', ')}, ${conjunction} ${items.at(-1)}`;
}

/** What follows "Received" when a value has the wrong type. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const maker: unknown = value.constructor;
    if (Object(maker) === maker && 'name' in (maker as object)) return `an instance of ${(maker as Error).name}`;
    return inspect(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${inspect(value)})`;
  const shown = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${shown.includes("'") ? JSON.stringify(shown) : `'${shown}'`})`;
}

function describeName(name: string): string {
  if (name.endsWith(' argument')) return name;
  return `"${name}" ${name.includes('.') ? 'property' : 'argument'}`;
}

const typeofNames = /^(string|[Ff]unction|number|[Oo]bject|boolean|bigint|symbol)$/;
const className = /^[A-Z][a-zA-Z0-9]*$/;

function describeExpected(expected: readonly string[]): string {
  let types = expected.filter((kind) => typeofNames.test(kind)).map((kind) => kind.toLowerCase());
  const rest = expected.filter((kind) => !typeofNames.test(kind));
  const classes = rest.filter((kind) => className.test(kind));
  const phrases = rest.filter((kind) => !className.test(kind));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((kind) => kind !== 'object');
    classes.push('Object');
  }
  const parts: string[] = [];
  if (types.length > 0) parts.push(`${types.length > 1 ? 'one of type' : 'of type'} ${listOf(types, 'or')}`);
  if (classes.length > 0) parts.push(`an instance of ${listOf(classes, 'or')}`);
  if (phrases.length > 1) parts.push(`one of ${listOf(phrases, 'or')}`);
  else parts.push(...phrases.map((phrase) => (phrase === phrase.toLowerCase() ? phrase : `an ${phrase}`)));
  return parts.join(' or ');
}

/** `expected` holds typeof names ('string'), class names ('Buffer') or phrases. */
export function invalidArgType(name: string, expected: string | readonly string[], actual: unknown): CodedError {
  const kinds = describeExpected(typeof expected === 'string' ? [expected] : expected);
  const message = `The ${describeName(name)} must be ${kinds}. Received ${describeType(actual)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

export function invalidArgValue(
  name: string,
  actual: unknown,
  reason = 'is invalid',
  Class: ErrorClass = TypeError,
): CodedError {
  const shown = inspect(actual);
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown;
  const subject = name.includes('.') ? 'property' : 'argument';
  return codedError(Class, 'ERR_INVALID_ARG_VALUE', `The ${subject} '${name}' ${reason}. Received ${received}`);
}

function describeNumber(value: unknown): string {
  const isWhole = typeof value === 'bigint' || Number.isInteger(value);
  if (!isWhole || Math.abs(Number(value)) <= 2 ** 32) return inspect(value);
  return String(value).replace(/(?<=[^-])(?=(.{3})+$)/g, '_') + (typeof value === 'bigint' ? 'n' : '');
}

/** `range` completes "It must be", as in '>= 0 && <= 255'. */
export function outOfRange(name: string, range: string, actual: unknown): CodedError {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${describeNumber(actual)}`;
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** An array among the names stands for alternatives. */
export function missingArgs(...names: (string | readonly string[])[]): CodedError {
  const quoted = names.map((name) =>
    [name]
      .flat()
      .map((one) => `"${one}"`)
      .join(' or '),
  );
  const message = `The ${listOf(quoted, 'and')} argument${names.length > 1 ? 's' : ''} must be specified`;
  return codedError(TypeError, 'ERR_MISSING_ARGS', message);
}

export function invalidThis(type: string): CodedError {
  return codedError(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);
}

export function illegalConstructor(): CodedError {
  return codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

export function invalidState(message: string, Class: ErrorClass = Error): CodedError {
  return codedError(Class, 'ERR_INVALID_STATE', `Invalid state: ${message}`);
}

export function invalidReturnValue(expected: string, from: string, actual: unknown): CodedError {
  const message = `Expected ${expected} to be returned from the "${from}" function but got ${describeType(actual)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
}

export function unknownEncoding(encoding: unknown): CodedError {
  const shown = typeof encoding === 'string' ? encoding : inspect(encoding);
  return codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${shown}`);
}

export function methodNotImplemented(method: string): CodedError {
  return codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);
}

/** For a part of Node's API that rondo lacks. docs/compatibility.md lists each one. */
export function notBuilt(feature: string): CodedError {
  return codedError(Error, 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', `rondo does not implement ${feature}`);
}

export class AbortError extends Error {
  declare code: string;

  constructor(message = 'The operation was aborted', options?: ErrorOptions) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

export function abortedBy(signal: { readonly reason?: unknown }): AbortError {
  return new AbortError(undefined, { cause: signal.reason });
}

export interface SystemError extends CodedError {
  errno: number;
  syscall: string;
  path?: string;
  dest?: string;
}

/** A name that ends in [] adds an item to a list. */
function addProperty(error: Error, name: string, value: string): void {
  if (!name.endsWith('[]')) return void Reflect.set(error, name, value);
  const list = name.slice(0, -2);
  Reflect.set(error, list, Object.hasOwn(error, list) ? [...Reflect.get(error, list), value] : [value]);
}

/** Gives a C++ Error its properties. */
export function fromNative(
  error: SystemError,
  code: string,
  errno: number,
  syscall: string,
  path: string | undefined,
  dest: string | undefined,
  properties: [name: string, value: string][] | undefined,
): Error {
  if (properties !== undefined) for (const [name, value] of properties) addProperty(error, name, value);
  if (errno === 0) return code === '' ? error : withCode(error, code);
  error.errno = errno;
  error.code = code;
  error.syscall = syscall;
  if (path !== undefined) error.path = path;
  if (dest !== undefined) error.dest = dest;
  return error;
}
