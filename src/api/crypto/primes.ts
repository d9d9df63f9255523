// Making and testing primes.
import { invalidArgType, outOfRange } from '../../engine/errors.ts';
import { validateBoolean, validateInt32, validateObject } from '../../engine/validate.ts';
import { bigIntToBytes, bytesToBigInt, isBinary } from './bytes.ts';
import { plainError } from './errors.ts';
import { later, unchanged } from './forms.ts';
import { checkNumber, isPrime, generatePrime as search } from './groups_binding.js';
import type { Binary } from './handles.ts';

type Options = Record<string, unknown>;
type Prime = ArrayBuffer | bigint;

function toNumberBytes(value: unknown, name: string): Binary {
  if (isBinary(value)) return value;
  if (typeof value !== 'bigint')
    throw invalidArgType(name, ['ArrayBuffer', 'TypedArray', 'Buffer', 'DataView', 'bigint'], value);
  if (value < 0n) throw outOfRange(name, '>= 0', value);
  return bigIntToBytes(value);
}

const gcd = (a: bigint, b: bigint): bigint => {
  let [larger, smaller] = [a, b];
  while (smaller > 0n) [larger, smaller] = [smaller, larger % smaller];
  return larger;
};

const leadsToPrimes = (step: bigint, remainder: bigint): boolean => remainder < step && gcd(step, remainder) === 1n;

function prepareSearch(
  size: unknown,
  options: unknown,
): [Parameters<typeof search.sync>, (prime: ArrayBuffer) => Prime] {
  validateInt32(size, 'size', 1);
  validateObject(options, 'options');
  const { safe = false, bigint = false, add, rem } = options as Options;
  validateBoolean(safe, 'options.safe');
  validateBoolean(bigint, 'options.bigint');
  const divisor = add === undefined ? undefined : toNumberBytes(add, 'options.add');
  const remainder = rem === undefined ? undefined : toNumberBytes(rem, 'options.rem');
  // OpenSSL would search for ever, or always give the same number.
  if (divisor !== undefined) {
    const step = bytesToBigInt(divisor);
    if (step >> BigInt(size) > 0n) throw plainError(RangeError, 'ERR_OUT_OF_RANGE', 'invalid options.add');
    if (remainder !== undefined && !leadsToPrimes(step, bytesToBigInt(remainder))) {
      throw plainError(RangeError, 'ERR_OUT_OF_RANGE', 'invalid options.rem');
    }
  }
  return [[size, safe, divisor, remainder], bigint ? bytesToBigInt : unchanged];
}

export function generatePrime(size: unknown, options: unknown, callback?: unknown): void {
  if (typeof options === 'function') return generatePrime(size, {}, options);
  later(search, ...prepareSearch(size, options ?? {}), callback);
}

export function generatePrimeSync(size: unknown, options: unknown = {}): Prime {
  const [args, finish] = prepareSearch(size, options);
  return finish(search.sync(...args));
}

/** `checks` is only validated: OpenSSL picks a count that errs less than once in 2^128. */
function candidateBytes(candidate: unknown, options: unknown): Binary {
  const bytes = toNumberBytes(candidate, 'candidate');
  validateObject(options, 'options');
  const { checks = 0 } = options as Options;
  validateInt32(checks, 'options.checks', 0);
  checkNumber(bytes);
  return bytes;
}

export function checkPrime(candidate: unknown, options: unknown = {}, callback?: unknown): void {
  if (typeof options === 'function') return checkPrime(candidate, {}, options);
  later(isPrime, [candidateBytes(candidate, options)], unchanged, callback);
}

export function checkPrimeSync(candidate: unknown, options: unknown = {}): boolean {
  return isPrime.sync(candidateBytes(candidate, options));
}
