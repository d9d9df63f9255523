// How many bits of colour a terminal has, guessed from the environment.
import { validateInteger } from '../../engine/validate.ts';
import { warnOnce } from '../../engine/warnings.ts';
import { process } from '../process/process.ts';

type Environment = Record<string, string | undefined>;

const forcedDepths = new Map([
  ['', 4],
  ['1', 4],
  ['true', 4],
  ['2', 8],
  ['3', 24],
]);
const disablers = ['NODE_DISABLE_COLORS', 'NO_COLOR'];
const buildServices = [
  [24, ['CIRCLECI', 'GITEA_ACTIONS', 'GITHUB_ACTIONS']],
  [8, ['APPVEYOR', 'BUILDKITE', 'DRONE', 'GITLAB_CI', 'TRAVIS']],
] as const;
const trueColorTerminals = /truecolor|^(mosh|terminator|xterm-kitty|rxvt-unicode-24bit)$/;
const colorTerminals =
  /ansi|color|linux|direct|^(con\d*x\d|rxvt|screen|xterm|vt100|vt220)|^(cons25|console|cygwin|dtterm|eterm|gnome|hurd|jfbterm|konsole|kterm|mlterm|putty|st)$/;

function forcedDepth(env: Environment, forced: string): number {
  const depth = forcedDepths.get(forced) ?? 1;
  const ignored = disablers.filter((name) => env[name]);
  if (depth > 1 && ignored.length > 0) {
    warnOnce(`The '${ignored.join("' and '")}' env is ignored due to the 'FORCE_COLOR' env being set.`, 'Warning');
  }
  return depth;
}

function buildServiceDepth(env: Environment): number | undefined {
  if ('TF_BUILD' in env && 'AGENT_NAME' in env) return 4;
  if ('CI' in env) {
    const known = buildServices.find(([, names]) => names.some((name) => name in env));
    return known?.[0] ?? (env.CI_NAME === 'codeship' ? 8 : 1);
  }
  if (env.TEAMCITY_VERSION === undefined) return undefined;
  return Number.parseFloat(env.TEAMCITY_VERSION) >= 9.1 ? 4 : 1;
}

function terminalDepth(env: Environment): number {
  const { TERM_PROGRAM: program, COLORTERM: colorTerm } = env;
  if (program === 'iTerm.app') return Number.parseInt(env.TERM_PROGRAM_VERSION ?? '', 10) >= 3 ? 24 : 8;
  if (program === 'Apple_Terminal') return 8;
  if (program === 'HyperTerm' || program === 'MacTerm' || colorTerm === 'truecolor' || colorTerm === '24bit') return 24;
  const term = env.TERM?.toLowerCase() ?? '';
  if (trueColorTerminals.test(term)) return 24;
  if (term.startsWith('xterm-256')) return 8;
  return colorTerminals.test(term) || colorTerm ? 4 : 1;
}

export function getColorDepth(env: Environment = process.env): number {
  if (env.FORCE_COLOR !== undefined) return forcedDepth(env, env.FORCE_COLOR);
  if (disablers.some((name) => env[name]) || env.TERM === 'dumb') return 1;
  return env.TMUX ? 24 : (buildServiceDepth(env) ?? terminalDepth(env));
}

export function hasColors(count?: number | Environment, env?: Environment): boolean {
  if (env === undefined && (count === undefined || (typeof count === 'object' && count !== null))) {
    return getColorDepth(count) >= 4;
  }
  validateInteger(count, 'count', 2);
  return count <= 2 ** getColorDepth(env);
}
