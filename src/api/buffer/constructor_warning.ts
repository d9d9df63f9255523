// DEP0005. Only a program's own code is warned about `new Buffer()`: its author cannot mend a package's.
import { hasFlag } from '../../engine/options.ts';
import type { AnyFunction } from '../../engine/validate.ts';
import { warnDeprecated } from '../../engine/warnings.ts';

interface CallSite {
  getFileName(): string | null | undefined;
}

// Looking at the stack is slow, so a package that never stops calling is at last left alone.
let checksLeft = 10_000;

function callerFile(callee: AnyFunction): string {
  const { prepareStackTrace, stackTraceLimit } = Error as { prepareStackTrace?: unknown; stackTraceLimit?: number };
  Reflect.set(Error, 'prepareStackTrace', (_: unknown, sites: CallSite[]) => sites);
  Reflect.set(Error, 'stackTraceLimit', 3);
  const holder: { stack?: CallSite[] } = {};
  Error.captureStackTrace(holder, callee);
  const sites = Array.isArray(holder.stack) ? holder.stack : [];
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  return sites.map((site) => site.getFileName()).find(Boolean) ?? '';
}

export function warnOfConstructor(callee: AnyFunction): void {
  if (checksLeft === 0) return;
  checksLeft--;
  if (!hasFlag('--pending-deprecation') && /[/\\]node_modules[/\\]/.test(callerFile(callee))) return;
  checksLeft = 0;
  warnDeprecated(
    'DEP0005',
    'Buffer() is deprecated due to security and usability issues. Please use the Buffer.alloc(), ' +
      'Buffer.allocUnsafe(), or Buffer.from() methods instead.',
  );
}
