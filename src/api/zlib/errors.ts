// Finishes the errors that come from C++.
import { constants } from './constants.ts';

/** A library's status crosses as a system error would, but no system call made it. */
export function coderError(thrown: unknown): Error {
  const error = thrown as Error & { code?: string; errno?: number; syscall?: string };
  if (error.syscall === '') delete error.syscall;
  if (error.code === 'ZSTD_error') {
    const match = Object.entries(constants).find(
      ([name, value]) => name.startsWith('ZSTD_error') && value === error.errno,
    );
    error.code = match?.[0] ?? 'ZSTD_error_GENERIC';
  }
  return error;
}
