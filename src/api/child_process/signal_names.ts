// Signals by name and by number.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { signals } from '../os/constants.ts';

export type Signal = string | number;

const numbers: Readonly<Record<string, number>> = signals;

export function signalName(number: number): string | undefined {
  return Object.keys(numbers).find((name) => numbers[name] === number);
}

export function signalNumber(signal: unknown): number {
  if (typeof signal === 'number' && signalName(signal) !== undefined) return signal;
  if (typeof signal === 'string' && Object.hasOwn(numbers, signal.toUpperCase()))
    return numbers[signal.toUpperCase()] as number;
  throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${String(signal)}`);
}

export function checkedKillSignal(signal: unknown): number {
  if (signal === undefined || signal === null) return numbers.SIGTERM as number;
  if (typeof signal === 'string' || typeof signal === 'number') return signalNumber(signal);
  throw invalidArgType('options.killSignal', ['string', 'number'], signal);
}
