// The methods of every console. Those built on log, warn or error call them through `this`, as programs
// that replace one of those expect.
import { elapsedMs } from '../../engine/engine_binding.js';
import { lazy } from '../../engine/lazy.ts';
import { emitWarning } from '../../engine/warnings.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { process } from '../process/process.ts';
import type { InspectOptions } from '../util/inspect/options.ts';
import type { ConsoleState } from './state.ts';

const inspection = lazy(() => import('../util/inspect.ts'));
const tables = lazy(() => import('./table.ts'));

export const stateKey: unique symbol = Symbol('state');

type Print = (...values: unknown[]) => void;

export interface Self {
  [stateKey]: ConsoleState;
  log: Print;
  warn: Print;
  error: Print;
}

const channels = {
  log: channel('console.log'),
  info: channel('console.info'),
  debug: channel('console.debug'),
  warn: channel('console.warn'),
  error: channel('console.error'),
};

function print(self: Self, watchers: typeof channels.log, side: 'out' | 'err', values: unknown[]): void {
  if (watchers.hasSubscribers) watchers.publish(values);
  const state = self[stateKey];
  state.print(side === 'out' ? state.out : state.err, values);
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(3)}s`;
  const seconds = ((ms % 60_000) / 1000).toFixed(3).padStart(6, '0');
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`;
}

function reportTimer(self: Self, label: string, method: string, values: unknown[]): void {
  const start = self[stateKey].timers.get(label);
  if (start === undefined) emitWarning(`No such label '${label}' for console.${method}()`);
  else self.log('%s: %s', label, formatDuration(elapsedMs() - start), ...values);
}

const distinct = {
  log(this: Self, ...values: unknown[]): void {
    print(this, channels.log, 'out', values);
  },

  info(this: Self, ...values: unknown[]): void {
    print(this, channels.info, 'out', values);
  },

  debug(this: Self, ...values: unknown[]): void {
    print(this, channels.debug, 'out', values);
  },

  warn(this: Self, ...values: unknown[]): void {
    print(this, channels.warn, 'err', values);
  },

  error(this: Self, ...values: unknown[]): void {
    print(this, channels.error, 'err', values);
  },

  dir(this: Self, value?: unknown, options?: InspectOptions): void {
    const state = this[stateKey];
    state.writeLine(
      state.out,
      inspection().inspect(value, { customInspect: false, ...state.optionsFor(state.out), ...options }),
    );
  },

  time(this: Self, label: unknown = 'default'): void {
    const { timers } = this[stateKey];
    const name = `${label}`;
    if (timers.has(name)) emitWarning(`Label '${name}' already exists for console.time()`);
    else timers.set(name, elapsedMs());
  },

  timeEnd(this: Self, label: unknown = 'default'): void {
    const name = `${label}`;
    reportTimer(this, name, 'timeEnd', []);
    this[stateKey].timers.delete(name);
  },

  timeLog(this: Self, label: unknown = 'default', ...values: unknown[]): void {
    reportTimer(this, `${label}`, 'timeLog', values);
  },

  trace(this: Self, ...values: unknown[]): void {
    const state = this[stateKey];
    const traced = { name: 'Trace', message: state.format(state.err, values), stack: '' };
    Error.captureStackTrace(traced, distinct.trace);
    this.error(traced.stack);
  },

  assert(this: Self, condition?: unknown, ...values: unknown[]): void {
    if (condition) return;
    if (typeof values[0] === 'string') this.warn(`Assertion failed: ${values[0]}`, ...values.slice(1));
    else this.warn('Assertion failed', ...values);
  },

  clear(this: Self): void {
    const { stream } = this[stateKey].out;
    if (stream.isTTY && process.env.TERM !== 'dumb') stream.write('\x1b[1;1H\x1b[0J');
  },

  count(this: Self, label: unknown = 'default'): void {
    const { counts } = this[stateKey];
    const name = `${label}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    this.log(`${name}: ${counts.get(name)}`);
  },

  countReset(this: Self, label: unknown = 'default'): void {
    const name = `${label}`;
    if (!this[stateKey].counts.delete(name)) emitWarning(`Count for '${name}' does not exist`);
  },

  group(this: Self, ...values: unknown[]): void {
    if (values.length > 0) this.log(...values);
    this[stateKey].indentation += ' '.repeat(this[stateKey].groupWidth);
  },

  groupEnd(this: Self): void {
    const state = this[stateKey];
    state.indentation = state.indentation.slice(state.groupWidth);
  },

  table(this: Self, data?: unknown, properties?: unknown): void {
    const state = this[stateKey];
    this.log(tables().tabulate(data, properties, state.optionsFor(state.out)) ?? data);
  },
};

export const methods = { ...distinct, dirxml: distinct.log, groupCollapsed: distinct.group };
