// node:util. Nearly every program requires it for one or two functions, so all but the commonest load on use.
import { notBuilt } from '../../engine/errors.ts';
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { validateOneOf, validateString } from '../../engine/validate.ts';
import { deprecate } from './deprecate.ts';
import { format, formatWithOptions } from './format.ts';
import { inherits } from './inherits.ts';
import { inspect } from './inspect.ts';
import { markHandled } from './values_binding.js';

const aborted = lazy(() => import('./aborted.ts'));
const callSites = lazy(() => import('./call_sites.ts'));
const comparison = lazy(() => import('./equality/comparison.ts'));
const debounce = lazy(() => import('./debounce.ts'));
const debuglog = lazy(() => import('./debuglog.ts'));
const diff = lazy(() => import('./diff.ts'));
const dotenv = lazy(() => import('./dotenv.ts'));
const mime = lazy(() => import('./mime.ts'));
const osConstants = lazy(() => import('../os/constants.ts'));
const parseArgs = lazy(() => import('./parse_args.ts'));
const promisify = lazy(() => import('./promisify.ts'));
const stringWidth = lazy(() => import('./string_width.ts'));
const styleText = lazy(() => import('./style_text.ts'));
const systemErrors = lazy(() => import('./system_errors.ts'));
const textDecoder = lazy(() => import('../encoding/text_decoder.ts'));
const textEncoder = lazy(() => import('../encoding/text_encoder.ts'));
const throttle = lazy(() => import('./throttle.ts'));
const types = lazy(() => import('./util.types.public.ts'));

// Shells report a process that a signal ended as this plus the signal's number.
const signalExitBase = 128;

function extend(target: object, source: unknown): object {
  if (typeof source !== 'object' || source === null) return target;
  for (const key of Object.keys(source).reverse()) Reflect.set(target, key, Reflect.get(source, key));
  return target;
}

const util = {
  _extend: deprecate(extend, 'The `util._extend` API is deprecated. Please use Object.assign() instead.', 'DEP0060'),
  isArray: deprecate(
    (value: unknown) => Array.isArray(value),
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),
  deprecate,
  format,
  formatWithOptions,
  inherits,
  inspect,

  convertProcessSignalToExitCode(signalCode: string): number {
    const signals: Record<string, number> = osConstants().signals;
    validateOneOf(signalCode, 'signalCode', Object.keys(signals));
    return signalExitBase + (signals[signalCode] as number);
  },

  isDeepStrictEqual(actual: unknown, expected: unknown, skipPrototype?: unknown): boolean {
    return comparison().isDeepEqual(actual, expected, skipPrototype ? 'classless' : 'strict');
  },

  isPartialDeepStrictEqual(actual: unknown, expected: unknown): boolean {
    return comparison().isDeepEqual(actual, expected, 'partial');
  },

  markPromiseAsHandled(promise: object): void {
    markHandled(promise);
  },

  parseEnv(content: string): Record<string, string> {
    validateString(content, 'content');
    return dotenv().parseEnv(content);
  },

  toUSVString(value: unknown): string {
    return `${value}`.toWellFormed();
  },

  setTraceSigInt(_enable: boolean): never {
    throw notBuilt('util.setTraceSigInt');
  },
};

const signalTransfer = lazy(() => import('../messaging/signal_transfer.ts'));

export default defineLazy(util, {
  transferableAbortController: () => signalTransfer().transferableAbortController,
  transferableAbortSignal: () => signalTransfer().transferableAbortSignal,
  _errnoException: () => systemErrors().errnoException,
  _exceptionWithHostPort: () => systemErrors().exceptionWithHostPort,
  aborted: () => aborted().aborted,
  callbackify: () => promisify().callbackify,
  debounce: () => debounce().debounce,
  debug: () => debuglog().debuglog,
  debuglog: () => debuglog().debuglog,
  diff: () => diff().diff,
  getCallSites: () => callSites().getCallSites,
  getSystemErrorMap: () => systemErrors().getSystemErrorMap,
  getSystemErrorMessage: () => systemErrors().getSystemErrorMessage,
  getSystemErrorName: () => systemErrors().getSystemErrorName,
  MIMEParams: () => mime().MIMEParams,
  MIMEType: () => mime().MIMEType,
  parseArgs: () => parseArgs().parseArgs,
  promisify: () => promisify().promisify,
  stripVTControlCharacters: () => stringWidth().stripVTControlCharacters,
  styleText: () => styleText().styleText,
  TextDecoder: () => textDecoder().TextDecoder,
  TextEncoder: () => textEncoder().TextEncoder,
  throttle: () => throttle().throttle,
  types: () => types().default,
});
