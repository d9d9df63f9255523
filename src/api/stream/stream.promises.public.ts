import { validateBoolean } from '../../engine/validate.ts';
import { type FinishedOptions, finished as whenFinished } from './finished.ts';
import { type PipelineOptions, runPipeline } from './pipeline.ts';
import { isIterable, isNodeStream, isWebStream } from './status.ts';

function finished(stream: unknown, options?: FinishedOptions & { cleanup?: boolean }): Promise<void> {
  const cleansUp = options?.cleanup;
  if (cleansUp) validateBoolean(cleansUp, 'cleanup');
  return new Promise((resolve, reject) => {
    const cleanUp = whenFinished(stream, options, (error) => {
      if (cleansUp) cleanUp();
      if (error) reject(error);
      else resolve();
    });
  });
}

function pipeline(...stages: unknown[]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const isOptions =
      typeof last === 'object' && last !== null && !isNodeStream(last) && !isIterable(last) && !isWebStream(last);
    const options = isOptions ? (stages.pop() as PipelineOptions) : {};
    runPipeline(stages, options, (error, value) => (error ? reject(error) : resolve(value)));
  });
}

export default { finished, pipeline };
