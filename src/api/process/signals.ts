// Sending signals, and turning those that arrive into events on `process`.
import { asResource } from '../../engine/async_context.ts';
import { codedError, invalidArgType, type SystemError } from '../../engine/errors.ts';
import { signals } from '../os/constants.ts';
import { errnoException } from '../util/system_errors.ts';
import { process } from './process_object.ts';
import { unwatchSignal, watchSignal } from './signal_binding.js';

export { sendSignal as _kill } from './system_binding.js';

/** For tools that finish their work before a signal ends the process. */
export const signalHooks: { arrived?(number: number): void; released?(): void; sent?(): void } = {};

/** Some signals have two names. */
const watchedNames = new Map<number, Set<string>>();

export function listenerAdded(name: string): void {
  const number = signals[name];
  if (number === undefined) return;
  if (!watchedNames.has(number)) {
    const names = new Set<string>();
    const arrived = () => {
      signalHooks.arrived?.(number);
      for (const each of [...names]) process.emit(each, each, number);
    };
    try {
      asResource('SIGNALWRAP', { hasRef: () => false }, () => watchSignal(number, arrived));
    } catch (error) {
      throw errnoException((error as SystemError).errno, 'uv_signal_start');
    }
    watchedNames.set(number, names);
  }
  watchedNames.get(number)?.add(name);
}

export function listenerRemoved(name: string): void {
  const number = signals[name];
  const names = watchedNames.get(number);
  if (process.listenerCount(name) > 0 || !names?.delete(name) || names.size > 0) return;
  watchedNames.delete(number);
  unwatchSignal(number);
  signalHooks.released?.();
}

export function kill(pid: number, signal?: string | number): true {
  // biome-ignore lint/suspicious/noDoubleEquals: a process id may be given as a string
  if (pid != (pid | 0)) throw invalidArgType('pid', 'number', pid);
  const number = signal === (Number(signal) | 0) ? signal : signals[signal || 'SIGTERM'];
  if (number === undefined) throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  const status = process._kill(pid | 0, number);
  if (status) throw errnoException(status, 'kill');
  signalHooks.sent?.();
  return true;
}
