// The hooks by which a Node stream reads from or writes to a web stream.
import { AbortError, codedError } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { destroyStream } from '../stream/destroy_any.ts';
import type { Done, PendingWrite } from '../stream/options.ts';
import type { Readable } from '../stream/readable.ts';
import { isWritableEnded } from '../stream/status.ts';
import type { Writable } from '../stream/writable.ts';
import { after, ignore } from './promises.ts';
import type { ReadableStream } from './readable_stream.ts';
import type { WritableStream } from './writable_stream.ts';

/** `stop` ends the web stream when the Node stream is destroyed. */
interface Side<Hooks> {
  hooks: Hooks;
  stop(error: Error | null): Promise<unknown> | undefined;
}

/** On a tick, so that a callback that throws is an uncaught exception and not a rejection. */
function callBack(result: unknown, done: Done): void {
  after(
    result,
    () => nextTick(done),
    (error) => nextTick(done, (error || new AbortError()) as Error),
  );
}

export function readingSide(web: ReadableStream, stream: () => Readable): Side<{ read(): void }> {
  const reader = web.getReader();
  let hasEnded = false;
  const fail = (error: unknown): void => {
    hasEnded = true;
    destroyStream(stream(), error);
  };
  after(reader.closed, () => (hasEnded = true), fail as () => boolean);
  const push = ({ value, done }: { value: unknown; done: boolean }): void => void stream().push(done ? null : value);
  return {
    hooks: { read: () => void after(reader.read(), push, fail) },
    stop: (error) => (hasEnded ? undefined : reader.cancel(error)),
  };
}

interface WritingHooks {
  write(chunk: unknown, encoding: string, done: Done): void;
  writev(writes: PendingWrite[], done: Done): void;
  final(done: Done): void;
}

export function writingSide(web: WritableStream, stream: () => Writable): Side<WritingHooks> {
  const writer = web.getWriter();
  let hasEnded = false;
  after(
    writer.closed,
    () => {
      hasEnded = true;
      if (isWritableEnded(stream())) return;
      destroyStream(stream(), codedError(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close'));
    },
    (error) => {
      hasEnded = true;
      destroyStream(stream(), error);
    },
  );
  return {
    hooks: {
      write: (chunk, _encoding, done) =>
        callBack(
          after(writer.ready, () => writer.write(chunk)),
          done,
        ),
      writev(writes, done) {
        callBack(
          after(writer.ready, () => Promise.all(writes.map(({ chunk }) => writer.write(chunk)))),
          done,
        );
      },
      final: (done) => callBack(hasEnded ? undefined : writer.close(), done),
    },
    stop(error) {
      if (hasEnded) return undefined;
      return error ? writer.abort(error) : after(writer.close(), ignore, ignore);
    },
  };
}

export function destroyHook(...sides: Side<unknown>[]): (error: Error | null, done: Done) => void {
  return (error, done) => {
    const stopping = sides.map((side) => side.stop(error));
    if (stopping.some(Boolean)) callBack(Promise.all(stopping), (stopError) => done(error ?? stopError));
    else done(error);
  };
}
