// The defaults for choosing between IPv4 and IPv6.
import { hasFlag, optionValue } from '../../engine/options.ts';
import { validateBoolean, validateInt32 } from '../../engine/validate.ts';

const shortestAttemptMs = 10;
const defaultAttemptMs = 500;

let autoSelect: boolean | undefined;
let attemptMs: number | undefined;

export function checkedAttemptTimeout(value: unknown, name: string): number {
  validateInt32(value, name, 1);
  return Math.max(value, shortestAttemptMs);
}

export function getDefaultAutoSelectFamily(): boolean {
  return (autoSelect ??= !hasFlag('--no-network-family-autoselection'));
}

export function setDefaultAutoSelectFamily(value: boolean): void {
  validateBoolean(value, 'value');
  autoSelect = value;
}

export function getDefaultAutoSelectFamilyAttemptTimeout(): number {
  return (attemptMs ??= Number(optionValue('--network-family-autoselection-attempt-timeout')) || defaultAttemptMs);
}

export function setDefaultAutoSelectFamilyAttemptTimeout(value: number): void {
  attemptMs = checkedAttemptTimeout(value, 'value');
}
