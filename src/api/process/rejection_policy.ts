// What an unhandled rejection leads to, in each mode of --unhandled-rejections.
import { throwSiteOf } from '../../engine/engine_binding.js';
import { lazy } from '../../engine/lazy.ts';
import { optionValue } from '../../engine/options.ts';
import { process } from './process_object.ts';
import { handleUncaught } from './uncaught.ts';

const inspection = lazy(() => import('../util/inspect.ts'));

function isErrorLike(reason: unknown): reason is Error {
  return typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack');
}

/** Runs none of the program's code. */
function describe(reason: unknown): string {
  if (Object(reason) !== reason) return String(reason);
  return inspection().inspect(reason, { customInspect: false, showProxy: true, depth: 0, breakLength: Infinity });
}

const origin =
  'This error originated either by throwing inside of an async function without a catch block, ' +
  'or by rejecting a promise which was not handled with .catch().';

class UnhandledPromiseRejection extends Error {
  code = 'ERR_UNHANDLED_REJECTION';
  override name = 'UnhandledPromiseRejection';

  constructor(reason: unknown) {
    super(`${origin} The promise rejected with the reason "${describe(reason)}".`);
  }
}

function raise(reason: unknown): void {
  const error = isErrorLike(reason) ? reason : new UnhandledPromiseRejection(reason);
  handleUncaught(error, throwSiteOf(error), true);
}

function warn(reason: unknown, id: number): void {
  const name = 'UnhandledPromiseRejectionWarning';
  const warning = new Error(
    `Unhandled promise rejection. ${origin} To terminate the node process on unhandled promise rejection, use the ` +
      'CLI flag `--unhandled-rejections=strict` (see https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode). ' +
      `(rejection id: ${id})`,
  );
  warning.name = name;
  try {
    if (isErrorLike(reason)) warning.stack = reason.stack;
    process.emitWarning(isErrorLike(reason) ? reason.stack : describe(reason), name);
  } catch {
    process.emitWarning(describe(reason), name);
  }
  process.emitWarning(warning);
}

export function unhandled(promise: Promise<unknown>, reason: unknown, id: number): void {
  const mode = optionValue('--unhandled-rejections') ?? 'throw';
  if (mode === 'strict') raise(reason);
  const heard = process.emit('unhandledRejection', reason, promise);
  if (mode === 'none' || (heard && mode !== 'warn')) return;
  if (mode === 'throw') return raise(reason);
  warn(reason, id);
  if (mode === 'warn-with-error-code') process.exitCode = 1;
}

export function handledLate(promise: Promise<unknown>, id: number): void {
  if (process.emit('rejectionHandled', promise)) return;
  const warning = new Error(`Promise rejection was handled asynchronously (rejection id: ${id})`);
  process.emitWarning(Object.assign(warning, { name: 'PromiseRejectionHandledWarning', id }));
}
