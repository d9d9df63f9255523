// The `ignore` option of fs.watch.
import { invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { isRegExp } from '../util/types.ts';

const globs = lazy(() => import('../path/glob_pattern.ts'));

export type NameFilter = (name: string) => boolean;

function toFilter(rule: unknown, label: string): NameFilter {
  if (typeof rule === 'function') return (name) => Boolean(rule(name));
  if (isRegExp(rule)) return (name) => name.search(rule as RegExp) >= 0;
  if (typeof rule !== 'string') throw invalidArgType(label, ['string', 'RegExp', 'function'], rule);
  if (rule === '') throw invalidArgValue(label, rule, 'must be a non-empty string');
  const glob = globs().parseGlob(rule);
  // A pattern without a slash applies at any depth.
  const anyDepth = !rule.includes('/');
  return (name) => globs().matchesParsedGlob(anyDepth ? name.slice(name.lastIndexOf('/') + 1) : name, glob);
}

export function toIgnoreFilter(ignore: unknown): NameFilter {
  if (ignore === undefined || ignore === null) return () => false;
  if (!Array.isArray(ignore)) return toFilter(ignore, 'options.ignore');
  const filters = ignore.map((rule, i) => toFilter(rule, `options.ignore[${i}]`));
  return (name) => filters.some((filter) => filter(name));
}
