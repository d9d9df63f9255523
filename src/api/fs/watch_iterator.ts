// fsPromises.watch: an FSWatcher's events, queued for a reader that may be slower than they come.
import { abortedBy, codedError } from '../../engine/errors.ts';
import { validateInteger, validateObject, validateOneOf } from '../../engine/validate.ts';
import { emitWarning } from '../../engine/warnings.ts';
import { toOptions, toPath } from './arguments.ts';
import { FSWatcher } from './watcher.ts';

export async function* watchEvents(path: unknown, given: unknown = {}): AsyncGenerator<object> {
  const watched = toPath(path);
  if (typeof given !== 'string') validateObject(given, 'options');
  const options = toOptions(given);
  const { signal, maxQueue = 2048, overflow = 'ignore' } = options;
  validateInteger(maxQueue, 'options.maxQueue');
  validateOneOf(overflow, 'options.overflow', ['ignore', 'error']);
  if (signal?.aborted) throw abortedBy(signal);

  const queue: object[] = [];
  let failure: unknown;
  let wake = (): void => {};
  const watcher = new FSWatcher(watched, options);
  watcher.on('change', (eventType: unknown, filename: unknown) => {
    if (queue.length < maxQueue) queue.push({ __proto__: null, eventType, filename });
    else if (overflow === 'ignore') emitWarning('fs.watch maxQueue exceeded');
    else failure ??= codedError(Error, 'ERR_FS_WATCH_QUEUE_OVERFLOW', `fs.watch() queued more than ${maxQueue} events`);
    wake();
  });
  watcher.on('error', (error: unknown) => {
    failure ??= error;
    wake();
  });
  watcher.on('close', () => wake());
  try {
    while (true) {
      if (signal?.aborted) throw abortedBy(signal);
      if (failure) throw failure;
      const event = queue.shift();
      if (event) {
        yield event;
      } else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    watcher.close();
  }
}
