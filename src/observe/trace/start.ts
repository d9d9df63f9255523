// --trace-loop. This tells C++ of each callback and of the program's output.
import { Buffer } from '../../api/buffer/buffer.ts';
import { process } from '../../api/process/process_object.ts';
import { watchOutput } from '../../api/stdio/streams.ts';
import { optionValue } from '../../engine/options.ts';
import { watchForEnd } from '../ending.ts';
import { stopwatchMs } from '../observe_binding.js';
import { refuse } from '../option_values.ts';
import { followOrigins, type Origin, origins } from '../origins.ts';
import * as trace from './trace_binding.js';

/** Of each write, in a file. It bounds the memory that an event takes. */
const longestOutput = 200;

/** Clearing a timer erases its delay. */
const delays = new WeakMap<Origin, number>();
/** The timers and immediates that have yet to run. */
const waiting = new WeakSet<Origin>();
const outerRuns: number[] = [];
let lastRun = 0;

function enter(origin: Origin | undefined): void {
  outerRuns.push(origins.run);
  origins.run = lastRun = (lastRun % 0x3fffffff) + 1;
  if (origin === undefined) return trace.enter(0, 0, 0, 0);
  if (origin.resource !== undefined) waiting.delete(origin);
  trace.enter(
    origin.cause,
    origin.id,
    origin.kind === origins.Kind.timer ? (delays.get(origin) ?? 0) : 0,
    origin.queuedMs,
  );
}

export function start(): void {
  const path = optionValue('--trace-loop') ?? '';
  if (!/^$|\.(json|html)$/.test(path)) refuse(`--trace-loop takes a file that ends in .json or .html, not '${path}'`);
  try {
    trace.startTrace(path, ['rondo', ...process.argv.slice(1)].join(' '));
  } catch (error) {
    refuse(`--trace-loop: ${(error as Error).message}`);
  }
  watchForEnd();
  followOrigins(origins.Detail.all, {
    captured(origin) {
      origin.cause = origins.run;
      origin.queuedMs = stopwatchMs();
      if (origin.resource !== undefined) waiting.add(origin);
      if (origin.kind === origins.Kind.timer)
        delays.set(origin, (origin.resource as { _idleTimeout: number })._idleTimeout | 0);
    },
    entered: enter,
    left(origin) {
      trace.leave();
      // Ticks and microtasks that are queued between callbacks count as the last one's.
      const outer = outerRuns.pop();
      if (outerRuns.length > 0) origins.run = outer as number;
      if (origin !== undefined && origin.kind < origins.Kind.tick) origin.queuedMs = stopwatchMs(); // it may run again
    },
    released(origin) {
      if (waiting.delete(origin))
        trace.cancel(origin.kind, origin.site, origin.cause, delays.get(origin) ?? 0, origin.queuedMs);
    },
    unwound() {
      outerRuns.length = 0;
      trace.leaveAll();
    },
  });
  const limit = path === '' ? Number.POSITIVE_INFINITY : longestOutput;
  watchOutput((fd, chunk) => {
    const part = chunk.length > limit ? chunk.slice(0, limit) : chunk;
    trace.output(fd, `${typeof part === 'string' ? part : Buffer.from(part).toString()}${part === chunk ? '' : '…'}`);
  });
  enter(undefined); // the main script has begun already
}
