// stream.compose: a pipeline as one duplex stream, written at its head and read at its tail.
import { invalidArgValue, missingArgs } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateAbortSignal, validateObject } from '../../engine/validate.ts';
import { addAbortSignal } from './add_abort_signal.ts';
import { Duplex } from './duplex.ts';
import type { Done, StreamOptions } from './options.ts';
import { runPipeline } from './pipeline.ts';
import type { Readable } from './readable.ts';
import {
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebStream,
  isWebTransform,
  isWebWritable,
  isWritable,
} from './status.ts';

const joining = lazy(() => import('./joined_duplex.ts'));

function outputOf(stage: unknown): unknown {
  if (isWebTransform(stage)) return stage.readable;
  return isReadable(stage) || isWebReadable(stage) ? stage : undefined;
}

function inputOf(stage: unknown): unknown {
  if (isWebTransform(stage)) return stage.writable;
  return isWritable(stage) || isWebWritable(stage) ? stage : undefined;
}

export function compose(...given: unknown[]): Duplex {
  if (given.length === 0) throw missingArgs('streams');
  if (given.length === 1) return Duplex.from(given[0]);
  const last = given.length - 1;
  const stages = given.map((stage, i) =>
    typeof stage === 'function' && (i === 0 || i === last) ? Duplex.from(stage) : stage,
  );
  for (const [index, stage] of stages.entries()) {
    if (!isNodeStream(stage) && !isWebStream(stage)) continue;
    if (index < last && !outputOf(stage)) throw invalidArgValue(`streams[${index}]`, given[index], 'must be readable');
    if (index > 0 && !inputOf(stage)) throw invalidArgValue(`streams[${index}]`, given[index], 'must be writable');
  }

  let report: Done | undefined;
  const tail = runPipeline(stages, {}, (error) => report?.(error as Error));
  const input = inputOf(stages[0]);
  const composed = new (joining().JoinedDuplex)(input as never, outputOf(tail) as never);
  report = isNodeStream(tail) ? composed.own(tail) : composed.own(...stages);
  if (input) composed.finishWith(isWebTransform(tail) ? tail.writable : tail);
  return composed;
}

export function composeAfter(source: Readable, stage: unknown, options: StreamOptions | undefined): Duplex {
  if (options !== undefined && options !== null) validateObject(options, 'options');
  const signal = options?.signal ?? undefined;
  validateAbortSignal(signal, 'options.signal');
  const composed = compose(source, stage);
  return signal ? addAbortSignal(signal, composed) : composed;
}
