// The rarely needed parts of process.env.
import { hasFlag } from '../../engine/options.ts';
import { warnDeprecated } from '../../engine/warnings.ts';

export function warnOfConversion(value: unknown): void {
  if (typeof value === 'number' || typeof value === 'boolean' || !hasFlag('--pending-deprecation')) return;
  warnDeprecated(
    'DEP0104',
    'Assigning any value other than a string, number, or boolean to a process.env property is deprecated. ' +
      'Please make sure to convert the value to a string before setting process.env with it.',
  );
}
