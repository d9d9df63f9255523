// --cpu-prof.
import fs from '../../api/fs/fs.public.ts';
import { dirname, resolve } from '../../api/path/posix.ts';
import { process } from '../../api/process/process_object.ts';
import { defaultIntervalUs, diagnosticFileName } from '../../api/v8/profiles.ts';
import { optionValue } from '../../engine/options.ts';
import { watchForEnd } from '../ending.ts';
import { refuse, wholeNumberOption } from '../option_values.ts';
import { profileRun } from './profile_binding.js';

export function start(): void {
  const intervalUs = wholeNumberOption('--cpu-prof-interval', 'microseconds', 1) ?? defaultIntervalUs;
  const name = optionValue('--cpu-prof-name')?.replaceAll(/\$\{pid\}/g, `${process.pid}`);
  const path = resolve(
    optionValue('--cpu-prof-dir') ?? optionValue('--diagnostic-dir') ?? '',
    name ?? diagnosticFileName('CPU', 'cpuprofile'),
  );
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    refuse(`--cpu-prof: ${(error as Error).message}`);
  }
  profileRun(path, intervalUs);
  watchForEnd();
}
