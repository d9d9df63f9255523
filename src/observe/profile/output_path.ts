import fs from '../../api/fs/fs.public.ts';
import { dirname, resolve } from '../../api/path/posix.ts';
import { process } from '../../api/process/process_object.ts';
import { diagnosticFileName } from '../../api/v8/profiles.ts';
import { optionValue } from '../../engine/options.ts';
import { refuse } from '../option_values.ts';

/** Where the options that begin with `tool` put its file. The folder is made now, so that a bad one is told early. */
export function outputPath(tool: string, prefix: string, extension: string): string {
  const folder = optionValue(`${tool}-dir`) ?? optionValue('--diagnostic-dir') ?? '';
  const name = optionValue(`${tool}-name`)?.replaceAll(/\$\{pid\}/g, `${process.pid}`);
  const path = resolve(folder, name ?? diagnosticFileName(prefix, extension));
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    refuse(`${tool}: ${(error as Error).message}`);
  }
  return path;
}
