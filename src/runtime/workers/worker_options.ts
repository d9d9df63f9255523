// The arguments of `new Worker`, checked.
import { resolve } from '../../api/path/posix.ts';
import { isURL } from '../../api/url/is_url.ts';
import { codedError, invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateArray, validateString } from '../../engine/validate.ts';
import type { Briefing } from './protocol.ts';
import { type Limits, variablePairs } from './worker_binding.js';

const fileUrls = lazy(() => import('../../api/url/file_url.ts'));

export interface WorkerOptions {
  argv?: unknown;
  env?: unknown;
  eval?: unknown;
  execArgv?: unknown;
  name?: unknown;
  resourceLimits?: Partial<Record<keyof Limits, unknown>> | null;
  stdin?: unknown;
  stdout?: unknown;
  stderr?: unknown;
  trackUnmanagedFds?: unknown;
  transferList?: unknown;
  workerData?: unknown;
}

function notAPath(filename: string): Error {
  const scheme = /^(file:\/\/|data:(?=text\/javascript))/.exec(filename)?.[0];
  const message =
    "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'." +
    `${scheme ? ` Wrap ${scheme} URLs with \`new URL\`.` : ''} Received "${filename}"`;
  return codedError(TypeError, 'ERR_WORKER_PATH', message);
}

export function programOf(filename: unknown, options: WorkerOptions): Pick<Briefing, 'kind' | 'program'> {
  if (options.eval) {
    if (typeof filename === 'string') return { kind: 'eval', program: filename };
    throw invalidArgValue('options.eval', options.eval, "must be false when 'filename' is not a string");
  }
  if (isURL(filename)) {
    if (filename.protocol === 'data:') return { kind: 'url', program: filename.href };
    return { kind: 'file', program: fileUrls().fileURLToPath(filename) };
  }
  if (typeof filename !== 'string') throw invalidArgType('filename', ['string', 'URL'], filename);
  if (!/^\.{0,2}\//.test(filename)) throw notAPath(filename);
  return { kind: 'file', program: resolve(filename) };
}

export function wordsOf(given: unknown, name: string): string[] | undefined {
  if (!given) return undefined;
  validateArray(given, name);
  return Array.from(given, String);
}

export function nameOf({ name }: WorkerOptions): string {
  if (!name) return 'WorkerThread';
  validateString(name, 'options.name');
  return name.trim();
}

/** `pairs` is undefined for shared variables, and `nodeOptions` unless variables were given. */
export function variablesOf({ env }: WorkerOptions): { pairs?: string[]; nodeOptions?: string } {
  if (env === Symbol.for('nodejs.worker_threads.SHARE_ENV')) return {};
  if (env === undefined || env === null) return { pairs: variablePairs() };
  if (typeof env !== 'object') {
    throw invalidArgType('options.env', ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'], env);
  }
  const pairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return { pairs, nodeOptions: `${Reflect.get(env, 'NODE_OPTIONS') ?? ''}` };
}

export function limitsOf({ resourceLimits: given }: WorkerOptions): Limits {
  const limits = { maxYoungGenerationSizeMb: -1, maxOldGenerationSizeMb: -1, codeRangeSizeMb: -1, stackSizeMb: 4 };
  for (const name of Object.keys(limits) as (keyof Limits)[]) {
    const value = given?.[name];
    if (typeof value === 'number' && value > 0) limits[name] = value;
  }
  return limits;
}
