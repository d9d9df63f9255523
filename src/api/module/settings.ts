// The options that both loaders consult for every module, read once on first use.
import { hasFlag, optionValues } from '../../engine/options.ts';
import { process } from '../process/process.ts';

interface Settings {
  /** Conditions are joined by NUL, as the resolver takes them. */
  readonly requireConditions: string;
  readonly importConditions: string;
  readonly preserveSymlinks: boolean;
  readonly preserveSymlinksMain: boolean;
  readonly detectsModules: boolean;
  readonly requiresEsModules: boolean;
}

function read(): Settings {
  const requiresEsModules = !hasFlag('--no-experimental-require-module');
  const addons = hasFlag('--no-addons') ? '' : '\0node-addons';
  const sync = requiresEsModules ? '\0module-sync' : '';
  const chosen = ['', ...optionValues('--conditions')].join('\0');
  return {
    requireConditions: `require\0node${addons}${chosen}${sync}`,
    importConditions: `node\0import${sync}${addons}${chosen}`,
    preserveSymlinks: hasFlag('--preserve-symlinks') || process.env.NODE_PRESERVE_SYMLINKS === '1',
    preserveSymlinksMain: hasFlag('--preserve-symlinks-main') || process.env.NODE_PRESERVE_SYMLINKS_MAIN === '1',
    detectsModules: !hasFlag('--no-experimental-detect-module'),
    requiresEsModules,
  };
}

let known: Settings | undefined;

export function settings(): Settings {
  known ??= read();
  return known;
}
