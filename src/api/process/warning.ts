// process.emitWarning, and the listener that prints warnings.
import { invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { optionValue, optionValues } from '../../engine/options.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateString } from '../../engine/validate.ts';
import { writeStdio } from '../stdio/streams.ts';
import { process } from './process_object.ts';

const files = lazy(() => import('../fs/fs.public.ts'));

export type Warning = Error & { code?: string; detail?: string };

interface WarningOptions {
  type?: unknown;
  code?: unknown;
  ctor?: unknown;
  detail?: unknown;
}

function readOptions(type: unknown, code: unknown, ctor: unknown): WarningOptions {
  if (typeof type === 'object' && type !== null && !Array.isArray(type)) {
    const options: WarningOptions = type;
    return { type: options.type || 'Warning', code: options.code, ctor: options.ctor, detail: options.detail };
  }
  if (typeof type === 'function') return { ctor: type };
  return typeof code === 'function' ? { type, ctor: code } : { type, code, ctor };
}

function toWarning(given: unknown, { type, code, ctor, detail }: WarningOptions): Warning {
  if (type !== undefined) validateString(type, 'type');
  if (code !== undefined) validateString(code, 'code');
  if (given instanceof Error) return given;
  if (typeof given !== 'string') throw invalidArgType('warning', ['Error', 'string'], given);
  const warning: Warning = new Error(given);
  warning.name = type || 'Warning';
  if (code !== undefined) warning.code = code;
  if (typeof detail === 'string') warning.detail = detail;
  Error.captureStackTrace(warning, typeof ctor === 'function' ? ctor : emitWarning);
  return warning;
}

export function emitWarning(given: unknown, type?: unknown, code?: unknown, ctor?: unknown): void {
  if (process.noDeprecation && type === 'DeprecationWarning') return;
  const warning = toWarning(given, readOptions(type, code, ctor));
  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  const throws = isDeprecation && process.throwDeprecation;
  nextTick(() => {
    if (throws) throw warning;
    process.emit('warning', warning);
  });
}

let hasShownHint = false;

function format(warning: Warning): string {
  const isDeprecation = warning.name === 'DeprecationWarning';
  const traced = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const summary = typeof warning.toString === 'function' ? `${warning}` : Error.prototype.toString.call(warning);
  const code = warning.code ? `[${warning.code}] ` : '';
  let text = `(${process.release.name}:${process.pid}) ${code}${(traced && warning.stack) || summary}\n`;
  if (typeof warning.detail === 'string') text += `${warning.detail}\n`;
  if (traced || hasShownHint) return text;
  hasShownHint = true;
  const command = `${process.argv0.split('/').at(-1)} ${isDeprecation ? '--trace-deprecation' : '--trace-warnings'}`;
  return `${text}(Use \`${command} ...\` to show where the warning was created)\n`;
}

function appendedToFile(text: string): boolean {
  const file = optionValue('--redirect-warnings') ?? process.env.NODE_REDIRECT_WARNINGS;
  if (!file) return false;
  try {
    files().default.appendFileSync(file, text);
    return true;
  } catch {
    return false;
  }
}

export function printWarning(warning: unknown): void {
  if (!(warning instanceof Error) || (warning.name === 'DeprecationWarning' && process.noDeprecation)) return;
  const disabled = optionValues('--disable-warning');
  if (disabled.includes(warning.name) || disabled.includes((warning as Warning).code ?? '')) return;
  const text = format(warning);
  if (!appendedToFile(text) && !writeStdio(2, text)) process.stderr.write(text);
}
