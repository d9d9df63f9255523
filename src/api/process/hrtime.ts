import { outOfRange } from '../../engine/errors.ts';
import { validateArray } from '../../engine/validate.ts';
import { monotonicNanoseconds, readMonotonicTime } from './process_binding.js';

const reading = new Float64Array(2);

export function hrtime(since?: [number, number]): [number, number] {
  readMonotonicTime(reading);
  if (since === undefined) return [reading[0], reading[1]];
  validateArray(since, 'time');
  if (since.length !== 2) throw outOfRange('time', '2', since.length);
  const seconds = reading[0] - since[0];
  const nanoseconds = reading[1] - since[1];
  return nanoseconds < 0 ? [seconds - 1, nanoseconds + 1e9] : [seconds, nanoseconds];
}

hrtime.bigint = (): bigint => monotonicNanoseconds();
