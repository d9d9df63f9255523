// The last words of a process that an exception ends.
import { throwSiteOf } from '../../engine/engine_binding.js';
import { lazy } from '../../engine/lazy.ts';
import { runExitHooks } from '../../engine/lifecycle.ts';
import { hasFlag } from '../../engine/options.ts';
import { emittedAt } from '../events/emitter.ts';
import { originalSite, siteFromStack } from './fatal_site.ts';
import { ownVersions } from './process_binding.js';
import { writeRawStderr } from './raw_stderr.ts';

const inspection = lazy(() => import('../util/inspect.ts'));

/** A hostile value may throw at every touch, and the report must still come out. */
function firstThatWorks(...attempts: (() => string)[]): string {
  for (const attempt of attempts) {
    try {
      return attempt();
    } catch {
      // Try the next.
    }
  }
  return '';
}

function describe(error: unknown): string {
  if (Object(error) !== error) return String(error);
  return inspection().inspect(error, { customInspect: false, depth: 5 });
}

/** Says where an 'error' event that nothing heard was emitted, after the stack of where it was made. */
function withEmitSite(report: string, error: Error): string {
  const emitted = emittedAt.get(error);
  const stackEnd = /^ {4}at .*?(?=( \{)?$)(?![\s\S]*^ {4}at )/m.exec(report);
  if (emitted === undefined || stackEnd === null) return report;
  const at = stackEnd.index + stackEnd[0].length;
  const emitter = emitted.emitter === 'EventEmitter' ? '' : ` on ${emitted.emitter} instance`;
  const frames = String(emitted.stack).replace(/^.*/, '');
  return `${report.slice(0, at)}\nEmitted 'error' event${emitter} at:${frames}${report.slice(at)}`;
}

export function printFatal(error: unknown, knownSite: string): void {
  const stack = () => String((error as Error).stack);
  const body = firstThatWorks(
    () => withEmitSite(describe(error), error as Error),
    stack,
    () => Object.prototype.toString.call(error),
  );
  const site = knownSite || throwSiteOf(error) || firstThatWorks(() => siteFromStack(stack()));
  // vm puts the site into a stack itself.
  const shownSite = () => firstThatWorks(() => originalSite(site, stack)) || site;
  const head = site === '' || body.includes(site) ? '' : `${shownSite()}\n`;
  const tail = hasFlag('--no-extra-info-on-fatal-exception') ? '' : `\nrondo ${ownVersions()[0]}\n`;
  // What the program has written comes first.
  runExitHooks();
  writeRawStderr(`${head}${body}\n${tail}`);
}
