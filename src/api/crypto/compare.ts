// Comparing secrets in a time that does not depend on their contents.
import { isBinary } from './bytes.ts';
import { plainError } from './errors.ts';
import type { Binary } from './handles.ts';
import { sameBytes } from './secret_binding.js';

function validateBinary(value: unknown, name: string): asserts value is Binary {
  if (isBinary(value)) return;
  // Unlike other type errors it does not show the value, which may be a secret.
  const message = `The "${name}" argument must be an instance of ArrayBuffer, Buffer, TypedArray, or DataView.`;
  throw plainError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

export function timingSafeEqual(first: unknown, second: unknown): boolean {
  validateBinary(first, 'buf1');
  validateBinary(second, 'buf2');
  if (first.byteLength !== second.byteLength) {
    const message = 'Input buffers must have the same byte length';
    throw plainError(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', message);
  }
  return sameBytes(first, second);
}
