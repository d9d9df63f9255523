// Logging that NODE_DEBUG switches on, section by section.
import { lazy } from '../../engine/lazy.ts';
import { warnOnce } from '../../engine/warnings.ts';
import { process } from '../process/process.ts';
import { getStderr } from '../stdio/streams.ts';
import { formatList } from './format.ts';

const colorSupport = lazy(() => import('./color_support.ts'));

type Log = (...values: unknown[]) => void;
export type DebugLog = Log & { readonly enabled: boolean };

let sections: RegExp | undefined;

/** NODE_DEBUG is a list of names, in which `*` matches anything. */
function isEnabled(section: string): boolean {
  if (sections === undefined) {
    const escaped = (process.env.NODE_DEBUG ?? '').replace(/[|\\{}()[\]^$+?.]/g, '\\$&');
    sections = escaped === '' ? /(?!)/ : new RegExp(`^(?:${escaped.replaceAll('*', '.*').replaceAll(',', '|')})$`, 'i');
  }
  return sections.test(section);
}

function write(section: string, values: unknown[]): void {
  const stream = getStderr();
  const options = { colors: colorSupport().wantsColor(stream) };
  stream.write(`${section.toUpperCase()} ${formatList(options, [process.pid])}: ${formatList(options, values)}\n`);
}

function warnIfSensitive(section: string): void {
  if (section !== 'http' && section !== 'http2') return;
  const risk = 'can expose sensitive data (such as passwords, tokens and authentication headers) in the resulting log.';
  warnOnce(`Setting the NODE_DEBUG environment variable to '${section}' ${risk}`, 'Warning');
}

/** `onFirstUse` is handed a function that logs without this one's checks. */
export function debuglog(section: string, onFirstUse?: (log: DebugLog) => void): DebugLog {
  const enabled = { get: () => isEnabled(section), enumerable: true, configurable: true };
  let direct: Log | undefined;
  const log: Log = (...values) => {
    if (direct === undefined) {
      direct = isEnabled(section) ? (...logged) => write(section, logged) : () => {};
      if (isEnabled(section)) warnIfSensitive(section.toLowerCase());
      if (typeof onFirstUse === 'function') onFirstUse(Object.defineProperty(direct, 'enabled', enabled) as DebugLog);
    }
    direct(...values);
  };
  return Object.defineProperty(log, 'enabled', enabled) as DebugLog;
}
