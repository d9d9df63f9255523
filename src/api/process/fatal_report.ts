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
  if (emitted === undefined) return report;
  const emitter = emitted.emitter === 'EventEmitter' ? '' : ` on ${emitted.emitter} instance`;
  const site = `\nEmitted 'error' event${emitter} at:${String(emitted.stack).replace(/^.*/, '')}`;
  // An error from the system has no frames, and is shown in brackets.
  const bare = `[${error.stack}]`;
  if (report.startsWith(bare)) return error.stack + site + report.slice(bare.length);
  return report.replace(/^ {4}at .*?(?=( \{)?$)(?![\s\S]*^ {4}at )/m, (lastFrame) => lastFrame + site);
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
