// Joins the layers and starts the program. What this file imports statically is the snapshot.
import { Buffer } from '../api/buffer/buffer.ts';
import { console } from '../api/console/global_console.ts';
import fs from '../api/fs/fs.public.ts';
import { checkSyntax, runEval, runMain, runRepl } from '../api/module/entry.ts';
import { readVariable } from '../api/process/env_binding.js';
import { process } from '../api/process/process.ts';
import { reportResources } from '../api/process/resources.ts';
import { startTimes } from '../api/process/start_times.ts';
import { handleUncaught } from '../api/process/uncaught.ts';
import { agenda, referencedImmediates, referencedTimers } from '../api/timers/agenda.ts';
import { runImmediates } from '../api/timers/immediates.ts';
import { runTimers } from '../api/timers/timeouts.ts';
import { timerFunctions } from '../api/timers/timers.public.ts';
import { attachAgenda } from '../api/timers/timers_binding.js';
import { URL, URLSearchParams } from '../api/url/url.globals.ts';
import { handleUncaughtWith } from '../engine/door.ts';
import { elapsedMs } from '../engine/engine_binding.js';
import { showValuesWith } from '../engine/errors.ts';
import { mendJsonParse } from '../engine/json_parse.ts';
import { lazy } from '../engine/lazy.ts';
import { queueMicrotask } from '../engine/microtasks.ts';
import { hasFlag, optionValue } from '../engine/options.ts';
import { judgeRejectionsWith } from '../engine/rejections.ts';
import '../engine/stack_trace.ts';
import '../engine/validate.ts';
import { mainFileFor } from '../api/module/main_module.ts';
import { resolve } from '../api/path/posix.ts';
import { applyStorageOptions, localStorageProperty } from '../api/webstorage/local_storage.ts';
import { sendWarningsTo } from '../engine/warnings.ts';
import './common_builtins.ts';
import { defineGlobals } from './globals.ts';
import { startLoopTools, supervisor } from './tools.ts';

const inspection = lazy(() => import('../api/util/inspect.ts'));
const terminals = lazy(() => import('../api/tty/isatty.ts'));
const eventSources = lazy(() => import('../api/fetch/event_source.ts'));
const protoGuard = lazy(() => import('../api/vm/disable_proto.ts'));
const ipc = lazy(() => import('../api/child_process/ipc_child.ts'));

const readText = (file: string | number) => fs.readFileSync(file, 'utf8') as string;

mendJsonParse(globalThis);
showValuesWith((value, options) => inspection().inspect(value, options));
sendWarningsTo((...args) => process.emitWarning(...args));
handleUncaughtWith(handleUncaught);
judgeRejectionsWith(lazy(() => import('../api/process/rejection_policy.ts')));
reportResources(() => [
  ...Array<string>(agenda[referencedTimers]).fill('Timeout'),
  ...Array<string>(agenda[referencedImmediates]).fill('Immediate'),
]);
Object.defineProperty(globalThis, 'localStorage', localStorageProperty);
defineGlobals({
  enumerable: { global: globalThis, ...timerFunctions, queueMicrotask },
  hidden: { process, console, Buffer, URL, URLSearchParams },
});

/** What the main thread and a worker both do first. */
export function prepareRuntime(): void {
  startTimes.ready = elapsedMs();
  attachAgenda(agenda, runTimers, runImmediates);
  if (hasFlag('--no-warnings') || readVariable('NODE_NO_WARNINGS') === '1') process.removeAllListeners('warning');
  if (hasFlag('--no-deprecation')) process.noDeprecation = true;
  if (hasFlag('--throw-deprecation')) process.throwDeprecation = true;
  if (hasFlag('--trace-deprecation')) process.traceDeprecation = true;
  if (hasFlag('--trace-warnings')) process.traceProcessWarnings = true;
  if (hasFlag('--disable-proto')) protoGuard().disableProto(globalThis);
  if (hasFlag('--experimental-eventsource')) eventSources().exposeOn(globalThis);
  applyStorageOptions(globalThis);
  if (hasFlag('--no-experimental-websocket')) Reflect.deleteProperty(globalThis, 'WebSocket');
  if (hasFlag('--no-experimental-global-navigator')) {
    for (const name of ['navigator', 'Navigator']) Reflect.deleteProperty(globalThis, name);
  }
}

export function start(): void {
  prepareRuntime();
  if (hasFlag('--title')) process.title = optionValue('--title') as string;
  const supervise = supervisor();
  if (supervise !== undefined) return supervise();
  startLoopTools();
  if (readVariable('NODE_CHANNEL_FD') !== undefined) ipc().connectToParent();

  const print = hasFlag('--print');
  const code = optionValue('--eval');
  const script = process.argv[1];
  if (hasFlag('--interactive') && (script === undefined || code !== undefined)) return runRepl(code);
  if (code !== undefined) return runEval(code, { print, name: '[eval]' });
  if (script === undefined && !hasFlag('--check') && terminals().isatty(0)) return runRepl();
  if (script === undefined || script === '-') {
    const source = readText(0);
    return hasFlag('--check') ? checkSyntax(source, '[stdin]') : runEval(source, { print, name: '[stdin]' });
  }
  if (!hasFlag('--entry-url')) process.argv[1] = resolve(script);
  if (!hasFlag('--check')) return runMain();
  const file = mainFileFor(script);
  checkSyntax(readText(file), file);
}
