// --cpu-prof.
import { defaultIntervalUs } from '../../api/v8/profiles.ts';
import { watchForEnd } from '../ending.ts';
import { wholeNumberOption } from '../option_values.ts';
import { outputPath } from './output_path.ts';
import { profileRun } from './profile_binding.js';

export function profileCpu(): void {
  const intervalUs = wholeNumberOption('--cpu-prof-interval', 'microseconds', 1) ?? defaultIntervalUs;
  profileRun(outputPath('--cpu-prof', 'CPU', 'cpuprofile'), intervalUs);
  watchForEnd();
}
