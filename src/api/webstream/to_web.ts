// Node streams as web streams.
import { AbortError } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { destroyStream } from '../stream/destroy_any.ts';
import { finished } from '../stream/finished.ts';
import type { Readable } from '../stream/readable.ts';
import { isDestroyed, isWritable, isWritableEnded } from '../stream/status.ts';
import type { Writable } from '../stream/writable.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import { ByteCore } from './byte_core.ts';
import { toCallback, toDictionary, toHighWaterMark } from './interface.ts';
import { after, Deferred } from './promises.ts';
import { ValueCore } from './readable_core.ts';
import { ReadableStream } from './readable_stream.ts';
import { WritableCore } from './writable_core.ts';
import { WritableStream } from './writable_stream.ts';

export type NodeError = Error & { code?: string };

export interface Bridging {
  strategy?: unknown;
  type?: unknown;
  /** Runs on each chunk that is written, and may throw. */
  checkChunk?(chunk: unknown): void;
  mapError?(error: NodeError): unknown;
  /** What closing waits for once the stream has finished. */
  afterFinish?(): Promise<unknown>;
}

function webError(error: NodeError, { mapError }: Bridging): unknown {
  if (error.code === 'ERR_STREAM_PREMATURE_CLOSE') return new AbortError(undefined, { cause: error });
  return mapError ? mapError(error) : error;
}

const lengthOf = (chunk: unknown): number => (chunk as Uint8Array)?.byteLength ?? (chunk as string)?.length ?? 1;

export function bridgeReadable(stream: Readable, bridging: Bridging): ReadableStream {
  const { readableObjectMode: objectMode, readableHighWaterMark } = stream;
  const source = {
    pull: () => void stream.resume(),
    cancel: (reason: unknown) => destroyStream(stream, reason),
  };
  const { highWaterMark, size } = bridging.strategy
    ? toDictionary(bridging.strategy, 'strategy')
    : { highWaterMark: readableHighWaterMark, size: objectMode ? undefined : lengthOf };
  const mark = toHighWaterMark(highWaterMark, 1);
  const core =
    bridging.type === 'bytes'
      ? new ByteCore(source, mark)
      : new ValueCore(source, mark, toCallback(size, 'strategy.size'));

  // The listeners stay, so that a late error event is not an uncaught exception.
  finished(stream, { writable: false }, (error) => {
    try {
      if (error) core.error(webError(error, bridging));
      else if (core instanceof ByteCore) core.closeAndRespond();
      else core.close();
    } catch {
      // The stream has errored, and its reader is told why.
    }
  });
  stream.pause();
  stream.on('data', (chunk: Uint8Array) => {
    // A Buffer is copied, as it may share its memory with others.
    try {
      if (!(core instanceof ByteCore))
        core.enqueue(!objectMode && Buffer.isBuffer(chunk) ? new Uint8Array(chunk) : chunk);
      else if (chunk.length !== 0) core.adopt(new Uint8Array(Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk)));
    } catch (error) {
      destroyStream(stream, error);
    }
    if (!core.wantsChunks) stream.pause();
  });
  return new ReadableStream(core.start());
}

export function bridgeWritable(stream: Writable, bridging: Bridging): WritableStream {
  if (isDestroyed(stream) || !isWritable(stream)) {
    const closed = new WritableStream();
    closed.close();
    return closed;
  }
  const objectMode = stream.writableObjectMode;
  /** The write that waits for 'drain', or the close that waits for the end. */
  let waiting: Deferred | undefined;
  const wait = (): Promise<undefined> => (waiting = new Deferred()).promise;
  const core = new WritableCore(
    {
      write(chunk) {
        try {
          bridging.checkChunk?.(chunk);
          const hasRoom = stream.write(!objectMode && isAnyArrayBuffer(chunk) ? new Uint8Array(chunk) : chunk);
          return hasRoom || stream.writableNeedDrain === false ? failureIfAny() : wait();
        } catch (error) {
          destroyStream(stream, error);
          throw error;
        }
      },
      close() {
        const ended = wait();
        if (!isWritableEnded(stream)) stream.end();
        return bridging.afterFinish ? after(ended, bridging.afterFinish) : ended;
      },
      abort: (reason) => destroyStream(stream, reason),
    },
    stream.writableHighWaterMark,
    objectMode ? undefined : lengthOf,
  );
  // A write to a stream that has just failed or ended must not seem to succeed.
  const failureIfAny = (): unknown => (isWritable(stream) ? undefined : wait());

  stream.on('drain', () => {
    if (!isWritableEnded(stream)) waiting?.resolve();
  });
  finished(stream, { readable: false }, (error) => {
    if (!error && core.isClosing) return waiting?.resolve();
    const reason = error ? webError(error, bridging) : new AbortError();
    if (error) waiting?.reject(reason);
    else waiting?.resolve();
    return core.error(reason);
  });
  return new WritableStream(core.start());
}
