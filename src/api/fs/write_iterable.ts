// The promise form of writeFile, which also takes its data from an iterable or a stream.
import { abortedBy } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { toFile } from './arguments.ts';
import { fsync } from './descriptors.ts';
import { abortable, awaited, type Job, promiseOf, type Steps, sequence } from './job.ts';
import { toWriteSettings, type WriteSettings, withDescriptor, writeContents, writeFile } from './whole_file.ts';

type Source = AsyncIterable<unknown> | Iterable<unknown>;

function isSource(data: unknown): data is Source {
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data)) return false;
  return Symbol.asyncIterator in data || Symbol.iterator in data;
}

async function drain(fd: number, source: Source, settings: WriteSettings): Promise<void> {
  const { signal } = settings.options;
  for await (const chunk of source) {
    if (signal?.aborted) throw abortedBy(signal);
    const data = typeof chunk === 'string' || ArrayBuffer.isView(chunk) ? chunk : Buffer.from(chunk as ArrayBuffer);
    await promiseOf(writeContents(fd, data, settings));
  }
}

export function writeAnything(path: unknown, data: unknown, options: unknown, defaultFlag: 'w' | 'a'): Job<void> {
  const settings = toWriteSettings(options, defaultFlag);
  if (!isSource(data)) return writeFile(path, data, settings, fsync);
  const file = toFile(path);
  const source = data;
  // A stream may fail while the file opens. Iterating reports that, but until then it needs a listener.
  const stream = data as { on?(event: 'error', listener: () => void): void; pipe?: unknown };
  if (typeof stream.pipe === 'function') stream.on?.('error', () => {});
  function* write(fd: number): Steps<void> {
    yield awaited(drain(fd, source, settings));
    if (settings.flush) yield fsync(fd);
  }
  return abortable(settings.options.signal, () => sequence(withDescriptor(file, settings.flags, settings.mode, write)));
}
