// fs.openAsBlob. The Blob holds no descriptor: each read opens the file, and fails if it has changed.
import { lazy } from '../../engine/lazy.ts';
import { validateObject, validateString } from '../../engine/validate.ts';
import { type Blob, blobFromSource } from '../buffer/blob.ts';
import { absolutePath, type Options, toPath } from './arguments.ts';
import { constants } from './constants.ts';
import { read } from './descriptors.ts';
import { type Job, promiseOf, type Steps, sequence, settled, step } from './job.ts';
import { type AnyStats, fstat, stat } from './stats.ts';
import { withDescriptor } from './whole_file.ts';

const exceptions = lazy(() => import('../events/dom_exception.ts'));

const largestRead = 2 ** 30;

function* readUnchanged(fd: number, original: AnyStats, start: number, end: number): Steps<Uint8Array> {
  const bytes = new Uint8Array(end - start);
  let filled = 0;
  for (let count = -1; count !== 0 && filled < bytes.length; filled += count) {
    count = yield* step(read(fd, bytes, filled, Math.min(bytes.length - filled, largestRead), start + filled));
  }
  const { size, mtimeMs } = yield* step(fstat(fd));
  if (filled < bytes.length || size !== original.size || mtimeMs !== original.mtimeMs) throw new Error('changed');
  return bytes;
}

/** In both forms, a missing file throws at once. */
export function openAsBlob(path: unknown, options: unknown = {}): Job<Blob> {
  validateObject(options, 'options');
  const type = (options as Options).type || '';
  validateString(type, 'options.type');
  const given = toPath(path);
  const original = stat(given).sync() as AnyStats;
  const file = absolutePath(given);
  const readRange = (start: number, end: number): Promise<Uint8Array> => {
    const steps = withDescriptor(file, constants.O_RDONLY, 0, (fd) => readUnchanged(fd, original, start, end));
    return promiseOf(sequence(steps)).catch(() => {
      throw new (exceptions().DOMException)('The blob could not be read', 'NotReadableError');
    });
  };
  return settled(blobFromSource({ read: readRange }, Number(original.size), type));
}
