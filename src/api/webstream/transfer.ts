// Streams in structuredClone's transfer list. The old stream stays locked to a new one, which gets copies of its chunks.
import { DOMException } from '../events/dom_exception.ts';
import { after, ignore } from './promises.ts';
import { ValueCore } from './readable_core.ts';
import { isReadableStream, ReadableStream } from './readable_stream.ts';
import { isTransformStream, transformFromPair } from './transform_stream.ts';
import { WritableCore } from './writable_core.ts';
import { WritableStream, writableCoreOf } from './writable_stream.ts';

type Clone = (chunk: unknown) => unknown;

export function isTransferableStream(value: unknown): boolean {
  return isReadableStream(value) || writableCoreOf(value) !== undefined || isTransformStream(value);
}

export function assertTransferable(value: object): void {
  for (const stream of isTransformStream(value) ? [value.readable, value.writable] : [value as ReadableStream]) {
    if (!stream.locked) continue;
    const name = isReadableStream(stream) ? 'ReadableStream' : 'WritableStream';
    throw new DOMException(`Cannot transfer a locked ${name}`, 'DataCloneError');
  }
}

/** A chunk that cannot be cloned fails both streams. */
function cloneOrStop(clone: Clone, chunk: unknown, stop: (error: unknown) => Promise<unknown>): unknown {
  try {
    return clone(chunk);
  } catch (error) {
    after(stop(error), ignore, ignore);
    throw error;
  }
}

function transferReadable(stream: ReadableStream, clone: Clone): ReadableStream {
  const reader = stream.getReader();
  const cancel = (reason: unknown): Promise<unknown> => reader.cancel(reason);
  const forward = ({ value, done }: { value: unknown; done: boolean }): void => {
    if (!done) {
      core.enqueue(cloneOrStop(clone, value, cancel));
      return;
    }
    reader.releaseLock();
    core.close();
  };
  const core: ValueCore = new ValueCore({ pull: () => after(reader.read(), forward), cancel }, 0);
  after(reader.closed, ignore, (error) => void core.error(error));
  return new ReadableStream(core.start());
}

function transferWritable(stream: WritableStream, clone: Clone): WritableStream {
  const writer = stream.getWriter();
  const abort = (reason: unknown): Promise<unknown> => writer.abort(reason);
  const core = new WritableCore({
    write: (chunk) =>
      after(writer.ready, () => void after(writer.write(cloneOrStop(clone, chunk, abort)), ignore, ignore)),
    close: () => writer.close(),
    abort,
  });
  after(writer.closed, ignore, (error) => void core.error(error));
  return new WritableStream(core.start());
}

export function transferStream(value: object, clone: Clone): object {
  // An earlier entry of the list may have locked it.
  assertTransferable(value);
  if (isReadableStream(value)) return transferReadable(value, clone);
  if (!isTransformStream(value)) return transferWritable(value as WritableStream, clone);
  const readable = transferReadable(value.readable, clone);
  return transformFromPair({ readable, writable: transferWritable(value.writable, clone) });
}
