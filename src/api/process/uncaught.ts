// What becomes of an exception that nothing caught: a listener takes it, or it ends the process.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { hasFlag } from '../../engine/options.ts';
import { validateFunction } from '../../engine/validate.ts';
import { emitExit, reallyExit } from './exit.ts';
import { abortNow } from './process_binding.js';
import { process } from './process_object.ts';
import { role } from './role.ts';

const report = lazy(() => import('./fatal_report.ts'));

const uncaughtExitCode = 1;
const noHandlerExitCode = 6;
const listenerFailedExitCode = 7;

let capture: ((error: unknown) => void) | null = null;
/** The domain module, once loaded, is offered an error before the listeners are. */
export const firstRefusal: { offer?: (error: unknown) => boolean } = {};
/** What is to be written after the error that ends the process. */
export const lastWords: { report?: ((error: unknown) => void) | undefined } = {};
const addedCaptures: ((error: unknown) => unknown)[] = [];
let abortsByRequest = false;

export function abortOnUncaught(): void {
  abortsByRequest = true;
}

export function setUncaughtExceptionCaptureCallback(callback: ((error: unknown) => void) | null): void {
  if (callback !== null && typeof callback !== 'function') throw invalidArgType('fn', ['Function', 'null'], callback);
  if (callback !== null && capture !== null) {
    throw codedError(
      Error,
      'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET',
      '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active',
    );
  }
  capture = callback;
}

export function addUncaughtExceptionCaptureCallback(callback: (error: unknown) => unknown): void {
  validateFunction(callback, 'fn');
  addedCaptures.unshift(callback);
}

export function hasUncaughtExceptionCaptureCallback(): boolean {
  return capture !== null;
}

/** True if the program took the error. Packages call and wrap it as process._fatalException. */
export function offerToProgram(error: unknown, fromPromise = false): boolean {
  const origin = fromPromise ? 'unhandledRejection' : 'uncaughtException';
  process.emit('uncaughtExceptionMonitor', error, origin);
  if (capture !== null) {
    capture(error);
    return true;
  }
  if (firstRefusal.offer?.(error) || addedCaptures.some((added) => added(error) === true)) return true;
  return process.emit('uncaughtException', error, origin);
}

function reportFatal(error: unknown, site: string): void {
  if (role.reportFatal === undefined) report().printFatal(error, site);
  else role.reportFatal(error);
  try {
    lastWords.report?.(error);
  } catch {
    // A hostile error, which has been shown as well as it can be.
  }
}

/** Ends the process with the error's report, whatever listens. */
export function dieOf(error: unknown, site = ''): never {
  try {
    if (!process._exiting) process.exitCode = uncaughtExitCode;
    emitExit();
  } catch {
    // The first error is the one to report.
  }
  reportFatal(error, site);
  return reallyExit(Number(process.exitCode ?? uncaughtExitCode));
}

/** `site` is the source line and caret, if V8 knows them. Returns only if the program took the error. */
export function handleUncaught(error: unknown, site: string, fromPromise = false): void {
  if (capture === null && role.isMainThread && (abortsByRequest || hasFlag('--abort-on-uncaught-exception'))) {
    reportFatal(error, site);
    abortNow();
  }
  if (typeof process._fatalException !== 'function') {
    reportFatal(error, site);
    reallyExit(noHandlerExitCode);
  }
  let taken: boolean;
  try {
    taken = process._fatalException(error, fromPromise);
  } catch (second) {
    reportFatal(second, '');
    reallyExit(role.isMainThread ? listenerFailedExitCode : uncaughtExitCode);
  }
  if (!taken) dieOf(error, site);
}
