// The members of `process`. Those that depend on the run, or are rarely used, are made on first read.
import { elapsedMs } from '../../engine/engine_binding.js';
import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import { optionValue, optionValues } from '../../engine/options.ts';
import { nextTick as queueTick } from '../../engine/ticks.ts';
import { validateString } from '../../engine/validate.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { getBuiltinModule } from '../module/builtin_modules.ts';
import { getStderr, getStdin, getStdout } from '../stdio/streams.ts';
import { createEnvironment, refreshEnvironment } from './env_binding.js';
import { exit, exitCodeProperty, reallyExit } from './exit.ts';
import { hrtime } from './hrtime.ts';
import * as binding from './process_binding.js';
import { process } from './process_object.ts';
import { _getActiveHandles, _getActiveRequests, getActiveResourcesInfo } from './resources.ts';
import { role } from './role.ts';
import {
  addUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback,
  offerToProgram,
  setUncaughtExceptionCaptureCallback,
} from './uncaught.ts';

const buildInfoModule = lazy(() => import('./build_info.ts'));
const allowedFlagsModule = lazy(() => import('./allowed_flags.ts'));
const envModule = lazy(() => import('./env.ts'));
const finalizationModule = lazy(() => import('./finalization.ts'));
const legacyModule = lazy(() => import('./legacy.ts'));
const reportModule = lazy(() => import('./report.ts'));
const warnings = lazy(() => import('./warning.ts'));
const addons = lazy(() => import('../napi/addons.ts'));
const control = lazy(() => import('./control.ts'));
const credentials = lazy(() => import('./credentials.ts'));
const sourceMaps = lazy(() => import('../module/source_map_support.ts'));
const signals = lazy(() => import('./signals.ts'));
const usage = lazy(() => import('./usage.ts'));

let cachedDirectory: string | undefined;

function cwd(): string {
  return (cachedDirectory ??= binding.currentDirectory());
}

function chdir(directory: string): void {
  validateString(directory, 'directory');
  binding.changeDirectory(directory);
  cachedDirectory = undefined;
}

function dlopen(...args: Parameters<ReturnType<typeof addons>['dlopen']>): void {
  try {
    addons().dlopen(...args);
  } finally {
    refreshEnvironment();
  }
}

/** Signals go to the main thread alone. */
const isSignalName = (event: unknown): event is string =>
  role.isMainThread && typeof event === 'string' && event.startsWith('SIG');

const eager = {
  version: `v${binding.ownVersions()[1]}`,
  arch: 'x64',
  platform: 'linux',
  release: { name: 'node' },
  domain: null,
  debugPort: 9229,
  _exiting: false,
  _fatalException: offerToProgram,
  nextTick: queueTick,
  cwd,
  chdir,
  dlopen,
  exit,
  reallyExit,
  abort: (): never => binding.abortNow(),
  hrtime,
  uptime: () => elapsedMs() / 1000,
  getActiveResourcesInfo,
  _getActiveHandles,
  _getActiveRequests,
  setUncaughtExceptionCaptureCallback,
  addUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback,
  getBuiltinModule,
  setSourceMapsEnabled(enabled: boolean): void {
    sourceMaps().setSourceMapsSupport(enabled, { nodeModules: true, generatedCode: true });
  },
};

const onFirstRead = {
  env: createEnvironment,
  pid: binding.processId,
  execPath: binding.executablePath,
  argv0: () => binding.launchWords()[0],
  execArgv: () => binding.launchWords()[1],
  argv: () => [binding.executablePath(), ...binding.launchWords()[2]],
  ...exportsOf(warnings, 'emitWarning'),
  ...exportsOf(buildInfoModule, 'versions', 'config', 'features'),
  ...exportsOf(allowedFlagsModule, 'allowedNodeEnvironmentFlags'),
  ...exportsOf(envModule, 'loadEnvFile'),
  ...exportsOf(finalizationModule, 'finalization'),
  ...exportsOf(legacyModule, 'binding', '_rawDebug', '_tickCallback', 'openStdin'),
  _eval: () => optionValue('--eval'),
  _preload_modules: () => optionValues('--require'),
  ...exportsOf(reportModule, 'report'),
  ...exportsOf(control, 'umask', 'execve', 'ref', 'unref'),
  ...exportsOf(signals, 'kill', '_kill'),
  ...exportsOf(usage, 'memoryUsage', 'constrainedMemory', 'availableMemory'),
  ...exportsOf(usage, 'cpuUsage', 'threadCpuUsage', 'resourceUsage'),
  ...exportsOf(credentials, 'getuid', 'geteuid', 'getgid', 'getegid', 'getgroups'),
  ...exportsOf(credentials, 'setuid', 'seteuid', 'setgid', 'setegid', 'setgroups', 'initgroups'),
};

type Made<Makers extends Record<string, () => unknown>> = { [Key in keyof Makers]: ReturnType<Makers[Key]> };
type Eager = typeof eager;

export interface Process extends EventEmitter, Eager, Made<typeof onFirstRead> {
  exitCode: number | string | null | undefined;
  title: string;
  readonly ppid: number;
  readonly stdin: ReturnType<typeof getStdin>;
  readonly stdout: ReturnType<typeof getStdout>;
  readonly stderr: ReturnType<typeof getStderr>;
  noDeprecation?: boolean;
  throwDeprecation?: boolean;
  traceDeprecation?: boolean;
  traceProcessWarnings?: boolean;
}

Object.assign(process, eager);
defineLazy(process, onFirstRead, { isHot: true });
Object.defineProperties(process, {
  exitCode: exitCodeProperty,
  title: {
    get: () => control().readTitle(),
    set: (title: unknown) => control().writeTitle(`${title}`),
    enumerable: true,
    configurable: true,
  },
  sourceMapsEnabled: { get: () => sourceMaps().getSourceMapsSupport().enabled, enumerable: true, configurable: true },
  ppid: { get: binding.parentProcessId, enumerable: true, configurable: true },
  stdin: { get: getStdin, enumerable: true, configurable: true },
  stdout: { get: getStdout, enumerable: true, configurable: true },
  stderr: { get: getStderr, enumerable: true, configurable: true },
  [Symbol.toStringTag]: { value: 'process', writable: true },
});
process.on('warning', (warning: unknown) => warnings().printWarning(warning));
process.on('newListener', (event: unknown) => isSignalName(event) && signals().listenerAdded(event));
process.on('removeListener', (event: unknown) => isSignalName(event) && signals().listenerRemoved(event));

export { process };
