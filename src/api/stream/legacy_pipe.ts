// Piping from a stream that is no more than an emitter of 'data', 'end' and 'close'.
import { EventEmitter, type Listener } from '../events/emitter.ts';
import type { Destination, PipeOptions } from './stream.ts';

type Source = EventEmitter & { readable?: boolean; pause?(): void; resume?(): void };
type Sink = Destination & { writable?: boolean; _isStdio?: boolean; destroy?(): void };

/** Emitters from old packages lack prependListener. */
export function listenFirst(emitter: EventEmitter, type: string, listener: Listener): void {
  if (typeof emitter.prependListener === 'function') emitter.prependListener(type, listener);
  else if (!emitter._events?.[type]) emitter.on(type, listener);
  else EventEmitter.prototype.prependListener.call(emitter, type, listener);
}

/** They may lack listenerCount as well. */
export const hasErrorListener = (emitter: EventEmitter): boolean =>
  (emitter.listenerCount ?? EventEmitter.prototype.listenerCount).call(emitter, 'error') > 0;

export function pipeEvents(source: Source, sink: Sink, options: PipeOptions | undefined): void {
  const added: [EventEmitter, string, Listener][] = [];
  function listen(emitter: EventEmitter, type: string, listener: Listener): void {
    added.push([emitter, type, listener]);
    if (type === 'error') listenFirst(emitter, type, listener);
    else emitter.on(type, listener);
  }
  function detach(): void {
    for (const [emitter, type, listener] of added) emitter.removeListener(type, listener);
  }
  let isOver = false;
  const atMostOnce = (action: () => void) => (): void => {
    if (isOver) return;
    isOver = true;
    action();
  };

  listen(source, 'data', (chunk: unknown) => {
    if (sink.writable && sink.write(chunk) === false) source.pause?.();
  });
  listen(sink, 'drain', () => {
    if (source.readable) source.resume?.();
  });
  if (!sink._isStdio && options?.end !== false) {
    listen(
      source,
      'end',
      atMostOnce(() => sink.end()),
    );
    listen(
      source,
      'close',
      atMostOnce(() => sink.destroy?.()),
    );
  }
  for (const emitter of [source, sink]) {
    listen(emitter, 'error', (error: unknown) => {
      detach();
      if (!hasErrorListener(emitter)) emitter.emit('error', error);
    });
  }
  listen(source, 'end', detach);
  listen(source, 'close', detach);
  listen(sink, 'close', detach);
  sink.emit('pipe', source);
}
